"""`society view`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from habitat.command import Command, Home, Topic
from habitat.terminal import warn


def view(
    home: Home,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Default: 8765 if free. 0 takes any."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="For guests: only public life, and no acts.")
    ] = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 is everywhere.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name to answer to, such as a proxy's."),
    ] = None,
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Make every earlier link to this home useless.")
    ] = False,
) -> None:
    """Watch a society in the browser, while it runs or afterwards."""
    import anyio

    from habitat import config_file
    from habitat.store.db import FILE_NAME
    from society.observatory import keys, server

    if not (home / FILE_NAME).is_file():
        config_file.load(home)
    with server.listen(host, port) as listener:
        try:
            tokens = keys.kept(home, renew=new_token)
        except OSError as error:
            tokens = keys.fresh()
            warn(f"The link will end with this server: {error.filename}: {error.strerror}.")
        site = server.site_at(listener, home, tokens, read_only=read_only, names=allow_host or ())
        link = server.link(listener, tokens.guest if read_only else tokens.operator)
        print(link, flush=True)
        powers = (
            "sees only public life" if read_only else "can act as the operator; share from the page"
        )
        warn(f"Whoever has this link {powers}. Ctrl-C stops the page, and not the society.")
        if site.by_any_address:
            warn("Other machines can connect, and nothing is encrypted. An SSH tunnel is safer.")
        if not no_browser:
            _open(link)
        with suppress(KeyboardInterrupt):
            anyio.run(server.serve_alone, site, listener)


def _open(link: str) -> None:
    """Open the link if there is a screen. A thread does it, as some browsers block their caller."""
    import os
    import threading
    import webbrowser

    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_screen or sys.platform == "darwin":
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


COMMANDS = [Command(view, Topic.LOOK)]
