"""Something of a reference's that a cue holds."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from plangate.clearance.catalogue import Source
from plangate.plan.cue import Cue
from plangate.source import Location


class Borrowing(NamedTuple):
    cue: Cue
    source: Source
    what: str
    """As in "16 notes" or "a 4.2 s sample"."""
    manner: str
    """As in "up 2 semitones"."""
    confidence: Literal["high", "medium"]
    here: Location
    there: Location
    kind: Literal["notes", "words", "seconds"]
    content: tuple[str, str]
    """The passage in the cue and in the reference, as a baseline keeps it."""
    remarks: tuple[str, ...] = ()
    aligned: tuple[str, ...] = ()
    details: Mapping[str, object] = MappingProxyType({})
