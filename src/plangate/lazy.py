"""Work that is put off. A large project has thousands of findings, and a log shows few of them in full."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class Lazy(Sequence[T]):
    """The tuple that `make(*arguments)` gives, made when it is first read."""

    __slots__ = ("_arguments", "_items", "_make")

    def __init__(self, make: Callable[..., Sequence[T]], *arguments: object) -> None:
        self._make, self._arguments = make, arguments
        self._items: tuple[T, ...] | None = None

    def _made(self) -> tuple[T, ...]:
        if self._items is None:
            self._items = tuple(self._make(*self._arguments))
        return self._items

    def __getitem__(self, at: Any) -> Any:
        return self._made()[at]

    def __len__(self) -> int:
        return len(self._made())

    def __iter__(self) -> Iterator[T]:
        return iter(self._made())

    def __eq__(self, other: object) -> bool:
        return self._made() == other

    def __hash__(self) -> int:
        return hash(self._made())

    def __repr__(self) -> str:
        return repr(self._made())
