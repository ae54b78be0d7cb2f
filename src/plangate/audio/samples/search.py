"""Search a track for a catalogue's recordings, a piece of the track and a shelf of the catalogue at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate.audio.read import Condition, Excerpter, excerpts, inspect
from plangate.audio.samples import scan
from plangate.audio.samples.assemble import assemble, overlap
from plangate.audio.samples.found import Problem, Sample, Search
from plangate.audio.samples.verify import Match, Pair, examine
from plangate.errors import UnreadableError
from plangate.progress import Progress, quietly

_SHORTEST_SECONDS = 1
# Textures take 15 MB an hour, so this much of the catalogue is held at once.
_SHELF_SECONDS = 3 * 3600
# Leads are examined best first, until this many in one piece of the track have come to nothing.
_PATIENCE = 20


class _Reference(NamedTuple):
    path: Path
    texture: NDArray[np.int8]

    @property
    def seconds(self) -> float:
        return (len(self.texture) - 1) / scan.FRAME_RATE


def find_samples(track: Path, references: Sequence[Path], progress: Progress = quietly) -> Search:
    """Find each slice of a reference in the track. A bad file is a Problem, and stops no other search."""
    samples: list[Sample] = []
    problems: list[Problem] = []
    try:
        condition = inspect(track)
        problems += _problems(track, condition)
        if all(problem.searched for problem in problems):
            for shelf in _shelves(sorted(set(references)), problems, progress):
                samples += _search(track, condition.seconds, shelf, progress)
    except UnreadableError as error:
        problems.insert(0, Problem(track, "unreadable", str(error)))
    return Search(
        tuple(sorted(samples, key=lambda sample: (sample.start, sample.reference))), tuple(problems)
    )


def _problems(path: Path, condition: Condition) -> list[Problem]:
    if condition.seconds < _SHORTEST_SECONDS:
        return [Problem(path, "short", f"it is shorter than {_SHORTEST_SECONDS} s, too short to search")]
    if condition.remark:
        return [Problem(path, "silent" if condition.silent else "clipped", condition.remark)]
    return []


def _shelves(paths: list[Path], problems: list[Problem], progress: Progress) -> Iterator[list[_Reference]]:
    shelf: list[_Reference] = []
    for done, path in enumerate(paths):
        progress("Reading the catalogue", done, len(paths))
        try:
            reference = _Reference(path, scan.reference_texture(path))
        except UnreadableError as error:
            problems.append(Problem(path, "unreadable", str(error)))
            continue
        # The texture tells all that matters of a reference, which saves decoding it twice.
        if found := _problems(path, Condition(reference.seconds, float(reference.texture.any()), 0)):
            problems += found
            continue
        shelf.append(reference)
        if sum(held.seconds for held in shelf) >= _SHELF_SECONDS:
            yield shelf
            shelf = []
    if shelf:
        yield shelf


def _search(track: Path, seconds: float, shelf: list[_Reference], progress: Progress) -> Iterator[Sample]:
    matches: defaultdict[Path, list[Match]] = defaultdict(list)
    with excerpts(track) as excerpt:
        for piece in scan.track_pieces(track):
            progress(f"Searching {track.name}", round(piece.start), round(seconds))
            leads = scan.leads(piece, [reference.texture for reference in shelf])
            ranked = [(lead, shelf[index]) for lead, index in sorted(leads, reverse=True)]
            _examine(excerpt, seconds, ranked, matches)
    for reference in shelf:
        yield from assemble(reference.path, matches[reference.path], (seconds, reference.seconds))


def _examine(
    track: Excerpter,
    seconds: float,
    leads: list[tuple[scan.Lead, _Reference]],
    matches: defaultdict[Path, list[Match]],
) -> None:
    """Add to `matches` what the leads of one piece of the track lead to."""
    samples: dict[Path, list[Sample]] = {}
    failed: list[tuple[scan.Lead, Path]] = []
    for lead, reference in leads:
        path, lengths = reference.path, (seconds, reference.seconds)
        if path not in samples:
            samples[path] = assemble(path, matches[path], lengths)
        if _explained(lead, samples[path]) or any(
            path == tried and _alike(lead, other) for other, tried in failed
        ):
            continue
        with excerpts(path) as excerpt:
            matches[path] += examine(Pair(track, excerpt), lead, matches[path])
        before, samples[path] = samples[path], assemble(path, matches[path], lengths)
        if samples[path] == before:
            failed.append((lead, path))
            if len(failed) == _PATIENCE:
                return


def _explained(lead: scan.Lead, samples: list[Sample]) -> bool:
    # A lead is a run of whole blocks, so it can stick out well beyond the sample that caused it.
    return any(
        overlap(lead.start, lead.end, sample.start, sample.end) > 0.25
        or overlap(sample.start, sample.end, lead.start, lead.end) > 0.5
        for sample in samples
    )


def _alike(lead: scan.Lead, other: scan.Lead) -> bool:
    """Whether examining one lead has heard what the other points to."""
    drift = lead.reference_start - other.reference_start - (lead.start - other.start) * other.warp.tempo
    near = overlap(lead.start, lead.end, other.start, other.end) > 0
    return near and abs(drift) < 0.4 and abs(lead.warp.pitch / other.warp.pitch - 1) <= other.pitch_doubt
