"""Pack a finished home as the recording that `society demo --recorded` unpacks."""

import argparse
from pathlib import Path

from habitat.errors import Failure
from society.homes.recorded.packing import pack
from society.homes.recorded.unpacking import shipped


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.record", description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--out", type=Path, default=shipped(), help="default: %(default)s")
    options = parser.parse_args()
    try:
        pack(options.home, options.out)
    except Failure as refusal:
        parser.exit(2, f"{refusal}\n")
    print(f"Wrote {options.out}: {options.out.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
