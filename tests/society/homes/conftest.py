from tests.society.runtime.care.conftest import hook, server

__all__ = ["hook", "server"]
