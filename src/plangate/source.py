"""Places in a user's file. Lines and columns count characters from 1, and an end is exclusive."""

from collections.abc import Sequence
from typing import NamedTuple


class Span(NamedTuple):
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1


class Location(NamedTuple):
    """`path` is as it is shown. `marks` are the stretches of `text`, the whole file, to underline."""

    path: str
    marks: Sequence[Span] = (Span(),)
    text: str = ""
    label: str = ""
    """What the marks are, as in "Horn, bars 17-20"."""

    @property
    def span(self) -> Span:
        first, last = self.marks[0], self.marks[-1]
        return Span(first.line, first.column, last.end_line, last.end_column)

    def __str__(self) -> str:
        return f"{self.path}:{self.marks[0].line}:{self.marks[0].column}"

    def __repr__(self) -> str:
        return f"<Location {self}>"
