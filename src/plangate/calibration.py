"""Thresholds from a user's own albums: how much the cues of one album share when nothing is declared."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plangate.comparison import MOST_PAIRS
from plangate.draft.head import propose
from plangate.errors import PlangateError
from plangate.files import shown
from plangate.licence import Licences
from plangate.match import run
from plangate.match.constants import FEWEST_SHARED_NOTES
from plangate.match.pairs import Soundtrack
from plangate.match.types import HEAD_CELL, Lines
from plangate.melody import Melody, Score
from plangate.melody.score import SUFFIXES, read_tunes
from plangate.progress import Progress
from plangate.project.discovery import walk
from plangate.project.opening import open_project

PAIRS_BEYOND = 5
"""A percentile means little until this many pairs lie beyond it."""

# Alignment is asked for this many times more pairs than the percentile needs, at the shipped rates.
_MARGIN = 20
_HIGHEST_THRESHOLD = 999_999


class Album(NamedTuple):
    name: str
    names: list[str]
    cues: list[Lines]
    declared: set[tuple[int, int]]
    """Pairs that hold a licence. They are meant to be alike, so they are left out."""
    faults: list[str]


class Siblings(NamedTuple):
    """Two cues of one album. What an engine couldn't measure is None, and a rarity too low to look for is 1."""

    album: str
    cues: tuple[str, str]
    run_notes: int
    excess: float | None
    similarity: float | None
    aligned_notes: int
    rarity: float


class Percentile(NamedTuple):
    """`value` is None where no pair could be measured."""

    value: float | None
    pairs: int


class Calibration(NamedTuple):
    percentile: float
    excess: Percentile
    similarity: Percentile
    rarity: Percentile
    siblings: list[Siblings]

    @property
    def pairs_needed(self) -> int:
        return math.ceil(round(PAIRS_BEYOND / (1 - self.percentile / 100), 3))

    @property
    def thresholds(self) -> dict[str, float]:
        """Each is rounded up, and kept within what the configuration takes."""
        measured = {"excess": (self.excess.value, 3), "rarity": (self.rarity.value, 0)}
        return {
            name: min(math.ceil(value * 10**digits) / 10**digits, _HIGHEST_THRESHOLD)
            for name, (value, digits) in measured.items()
            if value is not None
        }

    def strongest(self, most: int) -> tuple[list[Siblings], list[Siblings]]:
        """The collisions to listen to: by the run rule, and by alignment."""
        runs = [
            pair for pair in self.siblings if pair.run_notes >= FEWEST_SHARED_NOTES and (pair.excess or 0) > 0
        ]
        aligned = [pair for pair in self.siblings if pair.aligned_notes]
        return (
            sorted(runs, key=lambda pair: (-(pair.excess or 0), pair.album, pair.cues))[:most],
            sorted(aligned, key=lambda pair: (-pair.rarity, pair.album, pair.cues))[:most],
        )


def read_album(folder: Path, progress: Progress) -> Album:
    """A folder's plans or, if it has none, its scores."""
    if not folder.is_dir():
        what = "is not a folder" if folder.exists() else "does not exist"
        raise PlangateError(f"{shown(folder)} {what}. Name one folder of plans or scores for each album")
    project = open_project([folder], progress=progress, may_be_empty=True)
    if not project.focus:
        return _of_scores(folder, progress)
    cues = [cue for cue in project.focused if cue.has_notes]
    licences = Licences(project.cues, project.config.canon)
    declared = {(a, b) for a, b in _pairs_of(folder, len(cues)) if licences.between(cues[a], cues[b])}
    unread = (cue for cue in project.focused if cue.lost_notes or (cue.faults and not cue.has_notes))
    faults = [f"{cue.path}: its notes can't be read. `plangate check` says why" for cue in unread]
    return Album(shown(folder), [cue.id for cue in cues], [cue.lines for cue in cues], declared, faults)


def calibrate(albums: Sequence[Album], percentile: float, progress: Progress) -> Calibration:
    least_rarity = max(100 / (100 - percentile) / _MARGIN, 1)
    siblings: list[Siblings] = []
    for done, album in enumerate(albums):
        progress("Comparing albums", done, len(albums))
        siblings += _siblings(album, least_rarity)
    if not siblings:
        raise PlangateError(
            "no album has two cues with notes and no licence between them, so there are no pairs"
        )

    def at_percentile(values: list[float]) -> Percentile:
        value = float(np.percentile(values, percentile, method="higher")) if values else None
        return Percentile(value, len(values))

    return Calibration(
        percentile,
        at_percentile([pair.excess for pair in siblings if pair.excess is not None]),
        at_percentile([pair.similarity for pair in siblings if pair.similarity is not None]),
        at_percentile([max(pair.rarity, least_rarity) for pair in siblings]),
        siblings,
    )


def _of_scores(folder: Path, progress: Progress) -> Album:
    files = list(walk(folder, SUFFIXES))
    if not files:
        raise PlangateError(f"{shown(folder)} holds no plans and no scores (MIDI, MusicXML, ABC or kern)")
    album = Album(shown(folder), [], [], set(), [])
    for done, file in enumerate(files):
        progress("Reading scores", done, len(files))
        for number, _, score, error in read_tunes(file):
            tune = "" if number is None else f", tune {number}"
            if score is None:
                album.faults.append(f"{shown(file)}{tune}: the score can't be read: {error}")
            else:
                album.names.append(file.relative_to(folder).as_posix() + tune)
                album.cues.append(_lines_of(score))
    return album


def _lines_of(score: Score) -> Lines:
    """The head cell is the one that `init` would draft."""
    melody, notes = score.melody, propose(score.melody) or range(0)
    cell = Melody(melody.pitches[notes.start : notes.stop], melody.onsets[notes.start : notes.stop])
    return cell, melody, *score.parts


def _pairs_of(album: Path | str, cues: int) -> Iterator[tuple[int, int]]:
    if cues * (cues - 1) // 2 > MOST_PAIRS:
        raise PlangateError(f"{album} has over {MOST_PAIRS:,} pairs. Name each album's folder by itself")
    return combinations(range(cues), 2)


def _siblings(album: Album, least_rarity: float) -> Iterator[Siblings]:
    pairs = [pair for pair in _pairs_of(album.name, len(album.cues)) if pair not in album.declared]
    if not pairs:
        return
    rarest: dict[tuple[int, int], tuple[float, int]] = {}
    for a, b, passage in Soundtrack(album.cues).passages(None, least_rarity, turned=False):
        pair = min(a, b), max(a, b)
        rarest[pair] = max(rarest.get(pair, (0, 0)), (passage.rarity or 1, len(passage.notes_a)))
    runs = run.evidence([lines[HEAD_CELL] for lines in album.cues], pairs)
    for (a, b), found in zip(pairs, runs, strict=True):
        rarity, notes = rarest.get((a, b), (1, 0))
        similarity = None if found.excess is None else found.similarity
        names = album.names[a], album.names[b]
        yield Siblings(album.name, names, found.counted_run, found.excess, similarity, notes, rarity)
