"""`society webhook`."""

from typing import Annotated

import typer

from habitat.command import Command, Home, Topic
from habitat.errors import BadInput, Failure, suggest
from habitat.terminal import one_line


def webhook(
    home: Home,
    sender: Annotated[str, typer.Argument(metavar="SENDER", help="A [webhooks.senders.NAME].")],
    body: Annotated[
        str, typer.Argument(metavar="BODY", help="Text or JSON; - reads standard input.")
    ],
    delivery: Annotated[str, typer.Option("--id", help="The webhook-id. Default: a new one.")] = "",
) -> None:
    """Sign a body with a sender's secret, and post it to the running daemon. It counts as real."""
    import sys
    import uuid

    import httpx2

    from actors.real_clock import system_time
    from habitat.home import homes
    from society.features.web_input import signatures, webhooks
    from society.features.web_input.settings import WEBHOOKS
    from society.runtime.units import start_command

    with homes.snapshot(home) as db:
        config = homes.config_of(db, home)
    hooks = config.file[WEBHOOKS]
    if sender not in hooks.senders:
        raise BadInput(f"There is no [webhooks.senders.{sender}]. {suggest(sender, hooks.senders)}")
    if not homes.is_running(home):
        raise Failure(f"No daemon is running to take it. Start one: {start_command(home)}")
    if not hooks.port:
        raise BadInput("webhooks.port is 0, so only the daemon's log knows it. Set a fixed one.")
    table = hooks.senders[sender]
    key = webhooks.key_for(sender, table, homes.find_secrets(config))
    data = sys.stdin.buffer.read() if body == "-" else body.encode(errors="replace")
    name = delivery.strip().encode("unicode_escape").decode() or str(uuid.uuid4())
    headers = signatures.sign(table.kind, key, data, name, system_time())
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(hooks.host, hooks.host)
    url = httpx2.URL(scheme="http", host=host, port=hooks.port, path=f"/hooks/{sender}")
    try:
        answer = httpx2.post(url, content=data, headers=headers, trust_env=False, timeout=30)
    except httpx2.HTTPError as error:
        raise Failure(f"Nothing took it at {url}: {error}") from None
    if answer.is_error:
        raise BadInput(f"It was refused with status {answer.status_code}. {one_line(answer.text)}")
    print(one_line(answer.text))


COMMANDS = [Command(webhook, Topic.OUTSIDE)]
