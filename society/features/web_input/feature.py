"""Feeds, pages and webhooks: what agents perceive of the web."""

import re
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from habitat.agent.context import Society
from habitat.agent.serving import background, listen
from habitat.errors import BadInput, suggest
from habitat.feature import Feature, Finding
from habitat.late import structlog
from habitat.settings.load import Config
from habitat.settings.problems import stated
from society.features.web_input import items, pages, tables
from society.features.web_input.settings import FEEDS, WEB, WEBHOOKS

_NAME = re.compile(r"[\w-]{1,40}")


@dataclass(frozen=True)
class Reception:
    port: int | None = None
    """Where webhooks are taken, if they are."""


@asynccontextmanager
async def _service(society: Society) -> AsyncIterator[Reception]:
    file = society.config.file
    if not society.is_live or not (file[FEEDS] or file[WEBHOOKS].senders):
        yield Reception()
        return
    from society.features.web_input import feeds, webhooks
    from world.server import serve

    followers, port = [feeds.FeedReader(society, name) for name in file[FEEDS]], None
    app, address = webhooks.app(society), (file[WEBHOOKS].host, file[WEBHOOKS].port)
    with ExitStack() as stack:
        listener = stack.enter_context(listen("webhooks", *address)) if app.routes else None
        for follower in followers if society.virtual else ():  # The run may be over in a moment.
            await follower.ask_if_due()
        async with background() as tasks:
            for follower in followers:
                tasks.start_soon(follower.follow)
            if listener is not None:
                tasks.start_soon(serve, app, listener)
                port = listener.getsockname()[1]
                structlog.get_logger().info("notice", text=f"Webhooks are taken on port {port}.")
            yield Reception(port)


def _validate(config: Config) -> Iterator[str]:
    file = config.file
    for prefix, named in (("feeds", file[FEEDS]), ("webhooks.senders", file[WEBHOOKS].senders)):
        for name, table in named.items():
            if not _NAME.fullmatch(name):
                yield f"{prefix}.{name} needs a name of up to 40 letters, digits, - and _."
            for agent in table.agents:
                if not config.knows(agent):
                    said = stated(f"{prefix}.{name}.agents", agent)
                    yield f"{said} is no agent. {suggest(agent, config.agents)}"


def _diagnose(home: Path, config: Config, secrets: Mapping[str, str]) -> Iterator[Finding]:
    for name, feed in config.file[FEEDS].items():
        if feed.url_env and feed.url_env not in secrets:
            yield Finding("error", f"feeds.{name}", f"Set {feed.url_env} to the feed's address.")
    hooks = config.file[WEBHOOKS]
    for name, sender in hooks.senders.items():
        from society.features.web_input.webhooks import key_for

        try:
            key_for(name, sender, secrets)
            yield Finding("ok", f"webhooks.{name}", f"At {hooks.host}:{hooks.port}/hooks/{name}.")
        except BadInput as missing:
            yield Finding("error", f"webhooks.{name}", str(missing))


def _listens(config: Config) -> Iterator[tuple[str, str, int]]:
    if (table := config.file[WEBHOOKS]).senders:
        yield "webhooks.port", table.host, table.port


FEATURE = Feature(
    name="web_input",
    settings=(WEB, WEBHOOKS, FEEDS),
    tables=tables.TABLES,
    sections=items.SECTIONS,
    tools=pages.tools,
    service=_service,
    connects=lambda config: bool(config.file[FEEDS] or config.file[WEBHOOKS].senders),
    inputs={
        items.FEED: items.on_feed,
        items.FEED_HEALTH: items.on_feed_health,
        items.WEBHOOK: items.on_webhook,
    },
    validate=_validate,
    diagnose=_diagnose,
    listens=_listens,
)
