"""The daemon's log. Every entry has the society's time, and none has a secret."""

import logging
from collections.abc import Callable
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from actors.time import iso
from society.context import Society

_NOT_SPOKEN = ("event", "level", "time")


def send_to(write: Callable[[str], None], society: Society, *, as_json: bool) -> None:
    """structlog's own default would print each frame's variables, keys among them."""

    def stamp_and_scrub(_: object, __: str, entry: EventDict) -> Any:
        entry.setdefault("time", iso(society.clock.now()))
        return society.scrubber.value(entry)

    class Logger:
        def __getattr__(self, level: str) -> Callable[[str], None]:
            return write

    def plain(_: object, __: str, entry: EventDict) -> str:
        return " ".join(str(value) for key, value in entry.items() if key not in _NOT_SPOKEN)

    processors: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.format_exc_info,
        stamp_and_scrub,
        structlog.processors.JSONRenderer() if as_json else plain,
    ]
    structlog.configure(processors=processors, logger_factory=Logger)
    logging.lastResort = _Libraries(logging.WARNING)


class _Libraries(logging.Handler):
    """What a library would otherwise print to standard error, unscrubbed."""

    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().warning("library", name=record.name, text=self.format(record))
