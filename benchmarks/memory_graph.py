"""How smoothly the page draws 3,000 memories and 10,000 links: python -m benchmarks.memory_graph

The graph has 28 planted communities, and one link in ten leads out of its own. Headless Chromium
has no graphics card. The frames are timed in the page, while the mouse drags, turns its wheel
and points.
"""

import statistics
import tempfile
from itertools import pairwise
from pathlib import Path
from random import Random

from benchmarks.observatory import rows, viewed
from habitat.memory import graph
from habitat.memory.graph import MemoryKind, Provenance
from tests.habitat.memory.minds import opened
from tests.homes import run, small_home
from tests.society.observatory import browsing

NODES, LINKS, COMMUNITIES = 3_000, 10_000, 28
MOVES = 120
PLACE = "/memory?entries=0"
WINDOW = {"width": 1440, "height": 900}

_RECORD = """() => {
  window.frames_at = [];
  const note = (time) => { frames_at.push(time); requestAnimationFrame(note); };
  requestAnimationFrame(note);
}"""
# Reading a pixel makes the browser finish the painting that it would otherwise put off.
_REPAINT = """async () => {
  const { isDark } = await import("/static/lib/theme.js");
  const pen = document.querySelector("canvas").getContext("2d");
  const { promise, resolve } = Promise.withResolvers();
  let began;
  pen.scale = (...by) => {
    began = performance.now();
    delete pen.scale;
    pen.scale(...by);
    queueMicrotask(() => resolve(pen.getImageData(0, 0, 1, 1) && performance.now() - began));
  };
  isDark.set(!isDark.value);
  return promise;
}"""


def plant(txn):
    random, cause = Random(0), Provenance("Ada")
    groups = [[] for _ in range(COMMUNITIES)]
    for number in range(NODES):
        [topic] = random.choices(range(COMMUNITIES), [1 / (n + 4) for n in range(COMMUNITIES)])
        text = " ".join(f"t{topic}w{random.randrange(40)}" for _ in range(14))
        kind = MemoryKind.PRINCIPLE if number % 60 == 0 else MemoryKind.SEMANTIC
        groups[topic].append(graph.add(txn, "Ada", kind, text, graph.digest_of(number), cause))
    pairs = set()
    while len(pairs) < LINKS:
        own, other = random.choices(groups, list(map(len, groups)), k=2)
        heads = other if random.random() < 0.1 else own
        ends = {random.choice(own), heads[int(len(heads) * random.random() ** 2)]}
        if len(ends) == 2:
            pairs.add(tuple(sorted(ends)))
    for tail, head in sorted(pairs):
        graph.link(txn, "Ada", tail, head, "supports", random.uniform(0.2, 1), cause)


def frames(page, gesture):
    page.mouse.move(500, 450)
    page.wait_for_timeout(500)
    page.evaluate("frames_at.length = 0")
    gesture(page.mouse)
    times = page.evaluate("frames_at")
    gaps = [after - before for before, after in pairwise(times)]
    return f"median {statistics.median(gaps):.1f}, 95% {statistics.quantiles(gaps, n=20)[-1]:.1f}"


def drag(mouse):
    mouse.down()
    mouse.move(620, 520, steps=MOVES)
    mouse.up()


def zoom(mouse):
    for turn in range(MOVES):
        mouse.wheel(0, -20 if turn < MOVES // 2 else 20)


def point(mouse):
    mouse.move(800, 300, steps=MOVES)


def main(home):
    run(small_home(home, agents=["Ada"]), "1s")
    with opened(home) as mind:
        mind.store.transact(plant)
    with viewed(home) as (link, server), browsing.chromium() as browser:
        print(*rows(browser, server, link, {f"Memory, {NODES:,} nodes": [PLACE]}))
        with browsing.account(browser, viewport=WINDOW) as page:
            page.goto(f"{link}#{PLACE}")
            page.wait_for_function("() => document.querySelector('.map[data-settled=true]')")
            settled = page.evaluate("performance.now()") / 1000
            print(page.locator("figure header .faint").text_content())
            print(f"Seconds until it is at rest: {settled:.1f}")
            page.evaluate(_RECORD)
            for gesture in (point, drag, zoom):
                print(f"Milliseconds a frame, {gesture.__name__}: {frames(page, gesture)}")
            page.get_by_label("Show all").click()
            page.wait_for_timeout(500)
            repaint = statistics.median(page.evaluate(_REPAINT) for _ in range(9))
            print(f"Milliseconds to paint it all again, once a gesture ends: {repaint:.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "home")
