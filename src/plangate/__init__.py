"""plangate: no two cues may share more melody than a declaration licenses."""

from typing import TYPE_CHECKING

from plangate.errors import PlangateError

if TYPE_CHECKING:
    from plangate.api import Gate, check
    from plangate.finding import Finding, Outcome

__version__ = "0.1.0"
__all__ = ["Finding", "Gate", "Outcome", "PlangateError", "__version__", "check"]

_HOMES = {"Gate": "api", "check": "api", "Finding": "finding", "Outcome": "finding"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API is imported when it is first used, so that each command loads only what it needs."""
        if name not in _HOMES:
            raise AttributeError(f"module 'plangate' has no attribute {name!r}")
        import importlib

        return getattr(importlib.import_module(f"plangate.{_HOMES[name]}"), name)
