"""The tunes of the catalogue: its scores, each tune of its ABC books, and its plans."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from plangate.boundary import Boundary
from plangate.clearance.catalogue import Catalogue, Source, Unread
from plangate.errors import UnreadableError
from plangate.files import MIB, absolute, read_bytes, read_text, shown
from plangate.match.types import HEAD_CELL, MELODY
from plangate.melody import Melody, score
from plangate.plan.load import LARGEST_PLAN, load_text
from plangate.plan.validate import NO_MELODY
from plangate.progress import Progress
from plangate.project.discovery import PLAN_SUFFIXES

SUFFIXES = (*score.SUFFIXES, *PLAN_SUFFIXES)

# Pipelines keep all sorts in these formats, so such a file is a reference only if it looks like one.
_PLAN = re.compile(rb"""\b(?:cue[_ -]?id|head[_ -]?cell|melody)["']?\s*:""", re.IGNORECASE)
_SIGNS = dict.fromkeys(PLAN_SUFFIXES, _PLAN) | {".xml": re.compile(rb"score-(?:part|time)wise|git-lfs")}


class Tune(NamedTuple):
    source: Source
    lines: tuple[Melody, ...]
    """As a cue's are: the head cell, the melody, then each part."""
    tempo: float | None
    score: Path | None = None
    """The score that it names, if it is a plan."""

    @property
    def melody(self) -> Melody:
        return self.lines[MELODY] if self.lines[MELODY].pitches else self.lines[HEAD_CELL]


class Contents(NamedTuple):
    tunes: list[Tune]
    unread: list[Unread]
    named: list[str]
    """The scores that plans name, whether or not they could be read."""


def tunes_in(catalogue: Catalogue, progress: Progress) -> list[Tune]:
    tunes, unread, _ = read_all(catalogue.paths(SUFFIXES), catalogue.boundary, progress)
    catalogue.unread += unread
    catalogue.searched["melodies"] = len(tunes)
    return tunes


def read_all(paths: Sequence[str], boundary: Boundary, progress: Progress) -> Contents:
    contents = Contents([], [], [])
    for done, file in enumerate(map(Path, paths)):
        progress("Reading the catalogue's melodies", done, len(paths))
        if _is_something_else(file):
            continue
        if file.suffix.lower() in PLAN_SUFFIXES:
            _read_plan(file, boundary, contents)
        else:
            _read_score(file, contents)
    # A score that a plan names whole is that plan's, so that one tune is one reference.
    planned = {(tune.score, tune.lines[MELODY:]) for tune in contents.tunes if tune.score}
    if planned:
        contents.tunes[:] = [t for t in contents.tunes if (t.source.file, t.lines[MELODY:]) not in planned]
    return contents


def _read_score(file: Path, contents: Contents) -> None:
    seen: Counter[int | None] = Counter()
    for number, title, found, error in score.read_tunes(file):
        # A book that was pasted together has many an X:1, and clearing one must not clear the others.
        seen[number] += 1
        source = Source(file, number if seen[number] == 1 else f"{number}.{seen[number]}", title)
        if found:
            contents.tunes.append(Tune(source, (Melody(()), found.melody, *found.parts), found.tempo))
        else:
            contents.unread.append(Unread(source, error or ""))


def _read_plan(file: Path, boundary: Boundary, contents: Contents) -> None:
    """Only its notes matter here. They are never quoted, so it may lie wherever a score may."""
    try:
        cue = load_text(read_text(file, LARGEST_PLAN), file, boundary, shown(file))
    except UnreadableError as error:
        contents.unread.append(Unread(Source(file), str(error), error.line))
        return
    name = cue.plan.melody and cue.plan.melody.score
    named = absolute(cue.named_file(name)) if name and "\0" not in name else None
    contents.named.extend([str(named)] * bool(named))
    # A plan that has only a render or lyrics has lost nothing.
    if cue.lost_notes and all(fault.message != NO_MELODY for fault in cue.faults):
        contents.unread.append(Unread(Source(file), cue.faults[0].message, cue.faults[0].span.line))
    if cue.has_notes:
        contents.tunes.append(Tune(Source(file), cue.lines, cue.tempo, named))


def _is_something_else(file: Path) -> bool:
    if file.name.lower().endswith("schema.json"):
        return True
    sign = _SIGNS.get(file.suffix.lower())
    try:
        return sign is not None and not sign.search(read_bytes(file, 64 * MIB).replace(b"\0", b""))
    except UnreadableError:
        return False
