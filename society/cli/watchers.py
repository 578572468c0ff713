"""How a run is shown: a live view on a terminal, and JSON logs anywhere else."""

import os
import sys
from contextlib import suppress

import structlog

from actors.time import Instant, iso
from habitat.agent.context import Society
from habitat.records import events
from society.runtime.care import logs
from society.runtime.config_warnings import warnings_about
from society.runtime.daemon import Watcher
from society.runtime.feed import Feed


def choose(*, as_story: bool) -> Watcher:
    if as_story or sys.stdout.isatty():
        from society.cli.live_view import LiveView

        return LiveView()
    return JsonLog()


def write_line(line: str) -> None:
    try:
        print(line, flush=True)
    except BrokenPipeError:  # Whoever was reading has gone, which is no reason to stop living.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class JsonLog:
    def begin(self, society: Society, until: Instant | None) -> None:
        self._round: list[str] | None = None
        """The lines of a refresh, which are written together."""
        logs.send_to(self._write, society, as_json=True)
        self._log = structlog.get_logger().bind()
        self._feed = Feed(society.store, society.run.last_event_when_opened)
        self._log.info(
            "started",
            clock=society.config.file.society.clock,
            agents=len(society.agents),
            models=list(society.engines),
            until=until and iso(until),
        )
        for warning in warnings_about(society.config):
            self._log.warning("config", text=warning)

    def refresh(self) -> None:
        lines: list[str] = []
        self._round = lines
        try:
            for item in self._feed.take():
                log = self._log.warning if item.kind == events.ALERT else self._log.info
                about = {"about": item.about} if item.about else {}
                log(item.kind, time=iso(item.time), agent=item.agent, text=item.text, **about)
        finally:
            self._round = None
        if lines:
            with suppress(OSError):  # A log on a full disk is no reason to stop living.
                write_line("\n".join(lines))

    def _write(self, line: str) -> None:
        if self._round is None:
            write_line(line)
        else:
            self._round.append(line)

    def end(self, reason: str) -> None:
        self._log.info("stopped", reason=reason)
