"""Feeds, from a server on loopback."""

import itertools
import logging
from functools import partial

import anyio
import pytest

from actors.real_clock import system_time
from actors.time import HOUR
from society.features.web_input import feeds, fetch
from society.lab.replay.replaying import replay
from tests.homes import prompts, run_async, small_home, table, wait_until
from tests.servers.web import Page, rss
from tests.society.features.channels.village import living
from tests.strangers import acting, alerts, results

TOKEN = "kq7w0zr2m9vbx4tn8hd3"


@pytest.fixture
def later():
    """Runs a home for two hours, which have passed on the wall too since the last time."""
    hours = itertools.count(0, 2)

    def run(home, script=None):
        ahead = next(hours) * HOUR
        anyio.run(partial(run_async, home, "2h", script or acting(), lambda: system_time() + ahead))

    return run


def follower(path, site, keys=None, more="", **rest):
    keys = keys or f'url = "{site.url}/feed"'
    return small_home(path, more=f"{site.grant}{more}\n[feeds.news]\n{keys}", **rest)


def test_each_item_is_shown_once_and_an_unchanged_feed_is_not_fetched(tmp_path, site, later):
    home = follower(tmp_path, site, f'url = "{site.url}/feed"\nagents = "Ada"')
    site.pages = {"/feed": rss("Moths fly", "Bees hum", etag='"1"'), "/Bees": Page("At length.")}
    later(home, acting(("read_web", {"url": "item 1"})))
    later(home)
    site.pages["/feed"] = rss("Ants march", "Moths fly", etag='"2"')
    later(home)
    assert [status for path, status, _ in site.requests if path == "/feed"] == [200, 304, 200]
    titles = ["Bees hum", "Moths fly", "Ants march"]
    assert [item["text"] for item in table(home, "items")] == titles
    assert results(home, "read_web") == ["At length."]
    wakes = set(prompts(home, "Ada"))
    assert [sum(f'"{title}\\n{site.url}' in each for each in wakes) for title in titles] == [1] * 3
    assert "feed:news" not in "".join(prompts(home, "Bo"))


def test_a_flood_of_items_leaves_the_prompt_bounded(tmp_path, site, later):
    site.pages["/feed"] = rss(*(f"Story {number}" for number in range(300)))
    later(home := follower(tmp_path, site, agents=["Ada"]))
    first = prompts(home, "Ada")[0]
    assert first.count("feed:news's item") == 6
    assert "Story 0" in first
    assert "(194 older items" in first


def test_f18_a_failing_feed_is_reported_once_and_without_its_token(
    tmp_path, site, later, monkeypatch, caplog, capfd
):
    caplog.set_level(logging.DEBUG)
    path = f"/feed?key={TOKEN}"
    monkeypatch.setenv("FEED_URL", site.url + path)
    home = follower(tmp_path, site, 'url_env = "FEED_URL"', 'timeout = "1s"', agents=["Ada"])
    for page in Page(stalls=True), Page(status=500), rss(f"Mine?key={TOKEN} is back"):
        site.pages[path] = page
        later(home)
    assert alerts(home) == ["The feed 'news' cannot be read. No whole answer came within 1s."]
    assert [each["text"] for each in table(home, "events", kind="recovery")] == [
        "The feed 'news' is back."
    ]
    assert table(home, "items")[0]["text"] == "Mine?key=[secret] is back"
    files = [each.read_bytes().decode("latin-1") for each in home.rglob("*") if each.is_file()]
    assert TOKEN not in "".join([*files, caplog.text, *capfd.readouterr()])
    assert replay(home).difference is None


def test_on_the_real_clock_a_feed_is_followed_unless_the_society_is_not_live(tmp_path, site):
    site.pages["/feed"] = rss("Bees hum")
    home = follower(tmp_path, site, agents=["Ada"], clock='real"\nlive = false\n#"')
    with living(home):
        wait_until(lambda: table(home, "journal"))
    assert site.requests == []
    with living(home := follower(tmp_path, site, agents=["Ada"], clock="real")):
        assert wait_until(lambda: table(home, "items"))[0]["origin"] == "feed:news"


def entries(body):
    return feeds.entries_of(fetch.Fetched("https://a.test/feed", "a.test", 200, {}, body.encode()))


def test_atom_is_read_as_text_in_order_of_its_dates():
    entry = (
        "<entry><id>{0}</id><title>Día {0}</title><updated>2026-01-0{0}T00:00:00Z</updated>"
        '<link href="{1}"/>'
        '<content type="html">&lt;b>Hi&lt;/b>&lt;script>x&lt;/script></content></entry>'
    )
    both = entry.format(1, "/one") + entry.format(2, "javascript:x")
    found = entries(f'<feed xmlns="http://www.w3.org/2005/Atom">{both}</feed>')
    assert [(each["text"], each["link"]) for each in found] == [
        ("Día 1\nHi", "https://a.test/one"),
        ("Día 2\nHi", ""),
    ]


def test_a_feed_reads_no_file_and_expands_no_bomb(tmp_path):
    (mine := tmp_path / "mine.xml").write_text(rss("Private").body)
    for body in (str(mine), "<html>Hello.</html>"):
        with pytest.raises(fetch.Unread, match="neither RSS nor Atom"):
            entries(body)
    bomb = "".join(f'\n<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(4))
    head = f'<!DOCTYPE rss [\n<!ENTITY f SYSTEM "{mine.as_uri()}">\n<!ENTITY e0 "ha">{bomb}\n]>'
    [item] = entries(head + rss("Look &f; &e4;").body)
    assert "Private" not in item["text"]
    assert "haha" not in item["text"]


def test_a_character_reference_of_any_length_is_only_a_bad_character():
    item = f"<item><description><![CDATA[Bees &#{'9' * 5_000}; hum]]></description></item>"
    [found] = entries(f'<rss version="2.0"><channel>{item}</channel></rss>')
    assert found["text"] == "Bees \ufffd hum"
