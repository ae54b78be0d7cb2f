"""What a source of cues hands to the writer of plans."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from plangate.melody import Melody


class Draft(NamedTuple):
    """One cue. Its text is as the user typed it: the plan's own schema judges it."""

    origin: str
    """The file, or the file and line, that a message names."""
    cue_id: str
    fields: Mapping[str, str]
    """By the names in `columns.HEADINGS`."""
    score: Path | None = None
    melody: Melody | None = None
    """The score's, where it has been read already."""
    remarks: Sequence[str] = ()
    chosen_id: bool = True
    """The id is the user's, so it can't be changed to set two cues apart."""


class Problem(NamedTuple):
    """Why a score or a row has no plan."""

    origin: str
    message: str
