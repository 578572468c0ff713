"""Libraries that are slow to import, as stand-ins that import them on first use.

A command that only reads a home still loads every feature, and needs neither of these.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["np", "structlog"]


class _Late:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(import_module(self._module), name)
        return value


if TYPE_CHECKING:
    import numpy as np
    import structlog
else:
    np, structlog = _Late("numpy"), _Late("structlog")
