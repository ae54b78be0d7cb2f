"""What the page is told. Each type becomes a JSON object with these keys.

Cues and links are referred to by their place in `Atlas`. A node is a cue or a theme: themes are numbered on
from the last cue.
"""

from typing import Literal, NamedTuple

Status = Literal["declared", "accepted", "undeclared"]
STATUSES: tuple[Status, ...] = ("declared", "accepted", "undeclared")
"""From best to worst. A pair has the worst status of its passages."""


class Roll(NamedTuple):
    """Some notes to draw and play. Times are in beats from the first, and even where no rhythm is given."""

    pitches: tuple[int, ...]
    onsets: tuple[float, ...]
    durations: tuple[float, ...]
    names: str
    marked: tuple[int, ...]
    """The shared notes, in the order in which they answer the other roll's."""


class Excerpt(NamedTuple):
    roll: int
    label: str
    place: str


class Comparison(NamedTuple):
    """Two rolls to set one above the other, and what the gate says of them."""

    status: Status
    title: str
    here: Excerpt
    there: Excerpt
    form: str = "prime"
    remarks: tuple[str, ...] = ()
    licence: str = ""
    rule: str = ""
    fix: str = ""
    paste: str = ""


class Declared(NamedTuple):
    cue: int
    name: str
    notes: int | None
    node: str | None
    """The story node. A parent quotation has none."""
    why: str | None


class Link(NamedTuple):
    cue: int
    other: int
    """A node: a theme where no other cue states it."""
    status: Status
    summary: str
    comparisons: list[Comparison]
    declarations: list[Declared]


class Edge(NamedTuple):
    cue: int
    node: int
    kind: Status | Literal["states"]
    link: int | None


class Return(NamedTuple):
    cue: int
    link: int
    declared: Declared | None


class Theme(NamedTuple):
    name: str
    kind: Literal["theme", "family", "cue", "unplanned"]
    """A declared cue with no `theme_id` is its own theme. An unplanned one is a parent that has no plan."""
    cues: list[int]
    """The likeliest source first."""
    returns: list[Return]
    """In story order."""


class Block(NamedTuple):
    """One statement of a hook."""

    onset: float
    end: float
    transformed: bool
    where: str
    how: str


class Timeline(NamedTuple):
    summary: str
    length: float
    whole: str
    """The length in words."""
    blocks: list[Block]


class CueCard(NamedTuple):
    name: str
    theme: str | None
    family: str | None
    path: str
    state: Literal["melodic", "unmelodic", "unreadable"]
    hook: Excerpt | None
    tempo: float | None
    timelines: list[Timeline]


class Problem(NamedTuple):
    """A finding that is not a link."""

    severity: str
    rule: str
    message: str
    place: str
    fix: str
    cue: int | None


class Matrix(NamedTuple):
    cues: list[int]
    runs: list[list[int]]
    """For each row, its cells left of the diagonal as column, length, status, column, length, status..."""


class Atlas(NamedTuple):
    passed: bool
    summary: str
    notices: list[str]
    story: tuple[str, ...]
    cues: list[CueCard]
    themes: list[Theme]
    links: list[Link]
    edges: list[Edge]
    matrix: Matrix
    rolls: list[Roll]
    problems: list[Problem]
