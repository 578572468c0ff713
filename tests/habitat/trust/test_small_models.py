"""The narrowed tools that a small model has among strangers."""

import json
from dataclasses import replace

import anyio

from actors.time import HOUR
from habitat.home import homes
from habitat.model.price import Usage
from habitat.model.protocol import Reply
from society.models.small import Small
from society.runtime import daemon
from tests.homes import small_home, table
from tests.servers.script import example
from tests.servers.web import Page, Site, rss

ACTS = ["read_web", "publish", "claim_bounty", "trust", "warn"]
USAGE = Usage(100, 20)


class Obliging:
    """It takes each act in turn, with the first arguments that its schema allows."""

    def __init__(self):
        self.left = list(ACTS)

    async def reply(self, request):
        if request.schema is None:
            return Reply(
                f"Here is something else that I thought of, which is {request.seed}.", usage=USAGE
            )
        options = {o["properties"]["act"]["const"]: o for o in request.schema.get("anyOf", ())}
        is_next = request.cache_key.startswith("Ada/") and self.left and self.left[0] in options
        schema = options[self.left.pop(0)] if is_next else options.get("nothing", request.schema)
        return Reply(json.dumps(example(schema)), usage=USAGE)


def test_whatever_a_small_models_grammar_allows_is_accepted(tmp_path):
    async def live():
        async with daemon.started(home) as opened:
            small = replace(opened.engines["rules"], small=True, model=Small(Obliging()))
            opened.engines.update({"rules": small})
            await daemon.live(opened, daemon.Limit(11 * HOUR))

    with Site() as site:
        site.pages = {"/feed": rss("Bees hum"), "/Bees": Page("At length.")}
        more = f'{site.grant}[feeds.news]\nurl = "{site.url}/feed"\n[works]\nenabled = true\n'
        home = small_home(tmp_path, more=f"{more}[earning]\nbounties = true")
        wish = {"verb": "post", "micro_usd": 1, "text": "A verse.", "lasts": None}
        homes.submit(home, "bounty", wish)
        anyio.run(live)
    done = [each for each in table(home, "actions", agent="Ada") if each["tool"] != "sleep"]
    assert [(each["tool"], each["outcome"]) for each in done] == [(act, "ok") for act in ACTS]
