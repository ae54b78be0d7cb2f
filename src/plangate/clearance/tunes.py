"""The tunes of the catalogue: its scores, each tune of its ABC books, and its plans."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plangate.boundary import Boundary
from plangate.clearance.catalogue import Catalogue, Source, Unread
from plangate.discovery import PLAN_SUFFIXES
from plangate.errors import UnreadableError
from plangate.files import MIB, read_bytes
from plangate.melody import Melody, score
from plangate.plan.load import load_file
from plangate.project import Progress

SUFFIXES = (*score.SUFFIXES, *PLAN_SUFFIXES)

# Pipelines keep all sorts in these formats, so such a file is a reference only if it looks like one.
_PLAN = re.compile(rb"""(?:^|[{,])\s*["']?(?:cue_?id|head_?cell|hook|melody)["']?\s*:""", re.I | re.M)
_SIGNS = dict.fromkeys(PLAN_SUFFIXES, _PLAN) | {".xml": re.compile(rb"score-(?:part|time)wise|git-lfs")}


class Tune(NamedTuple):
    source: Source
    lines: tuple[Melody, ...]
    """As a cue's are: the head cell, the melody, then each part."""
    tempo: float | None

    @property
    def melody(self) -> Melody:
        return self.lines[1] if self.lines[1].pitches else self.lines[0]


def tunes_in(catalogue: Catalogue, progress: Progress) -> list[Tune]:
    files, tunes = catalogue.files(SUFFIXES), []
    for done, file in enumerate(files):
        progress("Reading the catalogue's melodies", done, len(files))
        for found in read(file, catalogue.boundary):
            if isinstance(found, Tune):
                tunes.append(found)
            else:
                catalogue.unread.append(found)
    catalogue.searched["melodies"] = len(tunes)
    return tunes


def read(file: Path, boundary: Boundary) -> Iterator[Tune | Unread]:
    if _is_something_else(file):
        return
    if file.suffix.lower() in PLAN_SUFFIXES:
        cue = load_file(file, boundary)
        if cue.lost_notes or (cue.faults and not cue.has_notes and cue.plan.melodic):
            yield Unread(Source(file), cue.faults[0].message, cue.faults[0].span.line)
        if cue.has_notes:
            yield Tune(Source(file), cue.lines, cue.tempo)
        return
    for number, title, found, error in score.read_tunes(file):
        source = Source(file, number, title)
        if found:
            yield Tune(source, (Melody(()), found.melody, *found.parts), found.tempo)
        else:
            yield Unread(source, error or "")


def _is_something_else(file: Path) -> bool:
    sign = _SIGNS.get(file.suffix.lower())
    try:
        return sign is not None and not sign.search(read_bytes(file, 64 * MIB).replace(b"\0", b""))
    except UnreadableError:
        return False
