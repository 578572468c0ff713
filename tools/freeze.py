"""Write every export of every preset, run on `rules`, into a folder.

Run it before and after a change that should alter no history, and compare with `diff -r`.
"""

import argparse
import json
import tempfile
from pathlib import Path

import society
from society.runtime import presets


def freeze(preset: str, length: str, out: Path) -> None:
    text = presets.text_of(preset, model="rules", clock="virtual")
    out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "society.toml").write_text(text, "utf-8")
        home = society.open(folder)
        home.run(length)
        for table in home.tables:
            rows = (json.dumps(row, ensure_ascii=False, default=str) for row in home.table(table))
            (out / f"{table}.jsonl").write_text("".join(f"{row}\n" for row in rows), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.freeze", description=__doc__)
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--presets", nargs="+", default=presets.names())
    parser.add_argument("--for", dest="length", default="3d")
    options = parser.parse_args()
    for preset in options.presets:
        freeze(preset, options.length, options.out / preset)


if __name__ == "__main__":
    main()
