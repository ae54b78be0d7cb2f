"""How long work tells whoever is waiting for it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much is done, and of how much (0 where that is not known)."""


def quietly(doing: str, done: int, total: int) -> None:
    """The Progress that shows nothing."""
