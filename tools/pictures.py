"""Photograph a home's page for the README and the manual. It needs the `dev` extra and Chromium."""

import argparse
from pathlib import Path

from tests.society.observatory import browsing
from tests.society.observatory.serving import serving

VIEWS = ("agent", "memory")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pictures", description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument(
        "views", nargs="*", default=VIEWS, help="what follows #/, such as memory?agent=Ada"
    )
    parser.add_argument("--out", type=Path, default=Path("docs"), help="default: %(default)s")
    options = parser.parse_args()
    screen = {"viewport": {"width": 1400, "height": 900}, "color_scheme": "dark"}
    with serving(options.home) as served, browsing.chromium() as browser:
        for view in options.views:
            file = options.out / f"observatory-{view.partition('?')[0]}.png"
            with browsing.tab(browser, reduced_motion="reduce", **screen) as page:
                page.goto(served.link(f"/{view}"))
                browsing.settled(page)
                page.screenshot(path=file, animations="disabled")
            print(file)


if __name__ == "__main__":
    main()
