"""Ties Python's time and chance to the world's. It is `sitecustomize` on the virtual clock."""

import datetime
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

_STANDARD_LIBRARY = os.__file__.removesuffix("os.py")


def _replace(name: str, ours: Callable[..., Any]) -> None:
    real = getattr(time, name)

    class Either:  # Unlike a function, it is not bound when a class keeps it.
        def __call__(self, *arguments: Any) -> Any:
            # The standard library waits for real things, such as a child process.
            is_real = sys._getframe(1).f_code.co_filename.startswith(_STANDARD_LIBRARY)
            return (real if is_real else ours)(*arguments)

    setattr(time, name, Either())


def _follow_time() -> None:
    world = __import__("world")
    del sys.modules["world"]  # A script may have a module of that name.
    gmtime, strftime, ctime, asctime = time.gmtime, time.strftime, time.ctime, time.asctime

    def sleep(seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        world.wait(float(seconds))

    _replace("sleep", sleep)
    for name in ("time", "monotonic", "perf_counter"):
        _replace(name, world.now)
        _replace(f"{name}_ns", lambda: round(world.now() * 1e6) * 1_000)
    for name in ("gmtime", "localtime"):  # A sandbox's zone is UTC.
        _replace(name, lambda at=None: gmtime(world.now() if at is None else at))
    _replace("ctime", lambda at=None: ctime(world.now() if at is None else at))
    _replace("asctime", lambda at=None: asctime(at or gmtime(world.now())))
    _replace("strftime", lambda form, at=None: strftime(form, at or gmtime(world.now())))
    real = datetime.datetime

    class AnyDatetime(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real)

    members = {
        "__module__": "datetime",
        "now": classmethod(lambda cls, tz=None: cls.fromtimestamp(world.now(), tz)),
        "utcnow": classmethod(lambda cls: cls.fromtimestamp(world.now())),
    }
    vars(datetime)["datetime"] = AnyDatetime("datetime", (real,), members)


def _follow_seed() -> None:
    seed = f"{os.environ.get('RANDOM_SEED')}/{os.getpid()}"
    random.seed(seed)
    os.register_at_fork(after_in_child=lambda: random.seed(f"{seed}/{os.getpid()}"))
    source = random.Random(f"{seed}/bytes")
    vars(os)["urandom"] = vars(random)["_urandom"] = source.randbytes


if __name__ == "sitecustomize":
    _follow_time()
    _follow_seed()
