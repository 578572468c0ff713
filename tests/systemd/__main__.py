"""Society under a live systemd, in an emulated machine whose power is cut: `make test-systemd`."""

import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.systemd import checks, image
from tests.systemd.guest import Guest


def passes(check, guest):
    began, problem = time.monotonic(), ""
    try:
        check(guest)
    except AssertionError:
        problem = traceback.format_exc()
        problem += guest.run("journalctl --no-pager --lines=40 --unit='society*'", status=None)
    name = check.__name__.replace("_", " ")
    print(f"{'FAIL' if problem else 'ok':4} {name} ({time.monotonic() - began:.0f} s)", flush=True)
    if problem:
        print(problem, flush=True)
    return not problem


def main():
    if lacking := image.lacks():
        sys.exit(f"This needs: {'; '.join(lacking)}. See docs/systemd.md.")
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        guest = Guest(Path(folder))
        try:
            guest.boot()
            print(f"Booted {guest.run('systemctl --version | head -1')}.", flush=True)
            first, *rest = checks.IN_ORDER
            passed = passes(first, guest) and 1 + sum(passes(check, guest) for check in rest)
        except OSError:
            print(Path(folder, "console.log").read_text(errors="replace")[-3000:])
            raise
        finally:
            guest.cut_power()
    print(f"{passed:d} of {len(checks.IN_ORDER)} passed, in {time.monotonic() - began:.0f} s.")
    sys.exit(passed != len(checks.IN_ORDER))


if __name__ == "__main__":
    main()
