"""What agents publish, as the files of a site."""

import shutil
from html.parser import HTMLParser

import feedparser
import pytest

from habitat.home import integrity
from society.features.publishing.records import slug_of
from society.lab.replay.replaying import replay
from tests.daemons import until, up
from tests.homes import prompts, run, say, small_home, table
from tests.strangers import acting, alerts, results

ON = '[works]\nenabled = true\nbase_url = "https://example.org/"\n'


def publish(title, text="They *hum*.", **rest):
    return "publish", {"title": title, "text": text, **rest}


def files(home):
    return {path.name: path.read_text() for path in (home / "sites/Ada").iterdir()}


def feed(home):
    parsed = feedparser.parse(files(home)["feed.xml"].encode())
    assert not parsed.bozo
    return parsed.entries


def test_an_agent_publishes_revises_and_withdraws(tmp_path):
    home = small_home(tmp_path, more=ON)
    run(home, "1h", acting(publish("On Bees"), publish("About", kind="page"), publish("Draft")))
    assert set(files(home)) == {
        "index.html",
        "feed.xml",
        "on-bees.html",
        "about.html",
        "draft.html",
    }
    assert "They <em>hum</em>." in files(home)["on-bees.html"]
    assert 'href="about.html"' in files(home)["index.html"]
    _, first = feed(home)
    assert (first.title, first.link) == ("On Bees", "https://example.org/Ada/on-bees.html")

    read = ("read_work", {"title": "on bees"})
    run(home, "2h", acting(read, publish("On bees!", "They sting."), publish("Draft", "")))
    assert results(home, "read_work") == ["They *hum*."]
    assert "draft.html" not in files(home)
    [revised] = feed(home)
    assert (revised.id, revised.published) == (first.id, first.published)
    assert (revised.updated > first.updated, revised.summary) == (True, "<p>They sting.</p>")
    assert [path.name for path in (home / "sites").iterdir()] == ["Ada"]
    assert integrity.problems(home) == []
    assert replay(home).difference is None


def test_what_an_agent_writes_never_becomes_markup_or_a_path(tmp_path):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.extend([tag, *(f"{name}={value}" for name, value in attributes)])

    text = (
        "<script>x()</script> <img src=x onerror=x()> [a](javascript:x()) [b](JaVa&#115;cript:x())"
        " ![c](https://a.test/c.png) [d](data:text/html,x)"
        ' [e](https://a.test "\\" onclick=\\"x") \x0c]]>'
    )
    titles = ("../../society.toml", "index", "</title><script>x()</script>", "蜂" * 120, "???")
    home, found = small_home(tmp_path, more=ON), []
    run(home, "1m", acting(*(publish(title, text) for title in titles)))
    assert {entry.title for entry in feed(home)} >= {"index", "蜂" * 120, "???"}
    pages = [page for name, page in files(home).items() if name.endswith(".html")]
    assert len(pages) == 6
    Tags().feed("".join(pages))
    assert "href=https://a.test" in found
    banned = ("script", "img", "on", "href=java", "href=data")
    assert [each for each in found if each.lower().startswith(banned)] == []


def test_a_site_is_repaired_and_what_a_person_put_there_is_kept(tmp_path):
    run(home := small_home(tmp_path, more=ON), "1m", acting(publish("Bees")))
    whole = files(home)
    shutil.rmtree(home / "sites")
    run(home, "1m")
    assert files(home) == whole
    (home / "sites/Ada/bees.html").write_text("Mine.")
    (home / "sites/Ada/CNAME").write_text("example.org")
    assert "sites/Ada/bees.html differs" in integrity.problems(home)[0]
    run(home, "1m")
    assert files(home) == whole | {".bees.html.kept-1": "Mine.", "CNAME": "example.org"}
    assert "It is restored" in alerts(home)[0]


def test_to_delete_a_page_withdraws_its_work(tmp_path):
    run(home := small_home(tmp_path, more=ON), "1m", acting(publish("Bees"), publish("Wasps")))
    (home / "sites/Ada/bees.html").unlink()
    run(home, "3h")
    assert set(files(home)) == {"index.html", "feed.xml", "wasps.html"}
    assert [entry.title for entry in feed(home)] == ["Wasps"]
    assert 'The operator withdrew "Bees"' in "".join(prompts(home, "Ada"))
    assert integrity.problems(home) == []
    assert replay(home).difference is None
    run(home, "3h", acting(publish("Bees")))
    assert "bees.html" in files(home)


@pytest.mark.anyio
async def test_a_running_daemon_notices_a_deleted_page(tmp_path):
    page = (home := small_home(tmp_path, more=ON, clock="real")) / "sites/Ada/bees.html"
    say(home, "Ada", "Write.")
    async with up(home, acting(publish("Bees"))) as living:
        await until(lambda: (home / "sites/Ada/feed.xml").exists() and page.exists())
        page.unlink()
        await until(lambda: living.store.value("SELECT ended FROM works"))
    assert not page.exists()


def test_a_file_in_the_way_of_a_site_stops_nobody(tmp_path):
    home = small_home(tmp_path, more=ON)
    (home / "sites").write_text("Mine.")
    run(home, "1h", acting(publish("Bees")))
    assert alerts(home) == ["Cannot write sites/Ada: Not a directory. The store has it."]
    (home / "sites").unlink()
    run(home, "1m")
    assert "bees.html" in files(home)


def test_a_site_has_a_limit_within_one_wake_too(tmp_path):
    home = small_home(tmp_path, more=f"{ON}most = 2")
    wishes = [publish(title) for title in "ABBC"] + [
        publish("A", ""),
        publish("D"),
        publish("E", ""),
    ]
    run(home, "1m", acting(*wishes))
    assert [each["outcome"] for each in table(home, "actions", tool="publish")] == [
        *("ok", "ok", "ok", "failed", "ok", "ok", "failed")
    ]
    assert [entry.title for entry in feed(home)] == ["D", "B"]


@pytest.mark.parametrize(("title", "slug"), [("Été, 2026!", "été-2026"), ("मधुमक्खी", "मधुमक्खी")])
def test_a_title_in_any_script_names_its_file(title, slug):
    assert slug_of(title) == slug
