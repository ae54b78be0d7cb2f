"""Melodies of a catalogue, played again in a recording: any passage, in any key, at half to double speed.

Each reference is trawled for through the recording, and the likeliest catches are followed note by note and
weighed. The more there is to search, the better the best accident, so the bar rises with the size of the job.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from plangate.audio import chain, trawl
from plangate.audio.line import as_melody, leading_line
from plangate.audio.network import PITCHES
from plangate.audio.partials import FRAMES_A_SECOND
from plangate.audio.salience import Recording
from plangate.audio.sighting import in_rhythm
from plangate.audio.signs import Signs, scale, weigh
from plangate.audio.steps import Step, rows_of, steps_of, surprise, transposition
from plangate.melody import Melody

MISSES = 6
"""How many of a stretch's likeliest catches may fail before the rest are dropped."""

_FEWEST_STEPS = 8
_MOST_STEPS = 64
_STRETCH = 90 * FRAMES_A_SECOND
_OVERLAP = 24 * FRAMES_A_SECOND
_SHORTEST_STRETCH = 2 * FRAMES_A_SECOND
_TYPICAL_NOTE = 0.33
# A line taken from a recording may be its accompaniment, which two tracks share more easily than a tune.
_DOUBT = 2.0
# However plainly it is heard, a scale or a short common figure is nobody's melody.
_MEDIUM_SURPRISE = 14
_HIGH_SURPRISE = 20
# The steps in the catalogue times the frames in the track, for which the bars are set.
_USUAL_JOB = 15_000 * 75 * FRAMES_A_SECOND

Confidence = Literal["high", "medium"]


class Reference(NamedTuple):
    name: str
    melody: Melody
    tempo: float | None = None
    recorded: bool = False


class Replay(NamedTuple):
    """Times are in seconds. Those in the reference, and the ratio, are None when it has no tempo."""

    start: float
    end: float
    reference: str
    notes: range
    reference_start: float | None
    reference_end: float | None
    transposition: int
    time_ratio: float | None
    confidence: Confidence


class Sought(NamedTuple):
    reference: Reference
    steps: list[Step]
    beat: float
    """In seconds."""
    blocks: list[trawl.Block]


class Suspect(NamedTuple):
    sought: Sought
    steps: Sequence[Step]
    """The passage, of which the path may cover only the start."""
    end: int
    path: chain.Path
    signs: Signs


def recorded_reference(name: str, recording: Recording) -> Reference:
    """The leading line of a recording, to be sought as a score's would be."""
    return Reference(name, as_melody(leading_line(recording)), 60, recorded=True)


def find_replays(recording: Recording, references: Sequence[Reference]) -> list[Replay]:
    """In order of time. Give the whole catalogue at once, so that the bar allows for its size."""
    catalogue = prepare(references)
    job = sum(len(sought.steps) for sought in catalogue) * recording.frames
    # A small job earns little discount: a common figure is no more someone's own in a small catalogue.
    allowance = math.log(max(job / _USUAL_JOB, 0.5))
    found = []
    pending = [(catalogue, stretch) for stretch in stretches(recording)]
    while pending:
        sought, stretch = pending.pop()
        for suspect, confidence in _confirmed(suspects(recording, sought, stretch), allowance):
            found.append(_replay(suspect, confidence))
            # The same melody may be played again, before or after.
            rest = (range(stretch.start, suspect.path.frames[0]), range(suspect.end, stretch.stop))
            pending += [([suspect.sought], part) for part in rest if len(part) < len(stretch)]
    return _joined(found)


def _confirmed(ranked: Iterator[Suspect], allowance: float) -> Iterator[tuple[Suspect, Confidence]]:
    bars, misses = scale("replay"), 0
    for suspect in ranked:
        doubt = allowance + _DOUBT * suspect.sought.reference.recorded
        odds, rarity = bars.odds(suspect.signs) - doubt, surprise(suspect.path.rows) - doubt
        if odds >= bars.low_bar and rarity >= _MEDIUM_SURPRISE:
            yield suspect, "high" if odds >= bars.high_bar and rarity >= _HIGH_SURPRISE else "medium"
        elif (misses := misses + 1) == MISSES:
            return


def prepare(references: Sequence[Reference]) -> list[Sought]:
    catalogue = []
    for reference in sorted(references, key=lambda reference: reference[:2]):
        melody = reference.melody
        steps = steps_of(melody._replace(onsets=melody.onsets or tuple(range(len(melody.pitches)))))
        if len(steps) >= _FEWEST_STEPS:
            typical = max(float(np.median(np.diff(melody.onsets or (0, 1)))), 1 / 16)
            beat = 60 / reference.tempo if reference.tempo else _TYPICAL_NOTE / typical
            catalogue.append(Sought(reference, steps, beat, trawl.blocks_of(steps, beat)))
    return catalogue


def stretches(recording: Recording) -> list[range]:
    starts = range(0, max(recording.frames - _OVERLAP, 1), _STRETCH - _OVERLAP)
    return [range(start, min(start + _STRETCH, recording.frames)) for start in starts]


def suspects(recording: Recording, catalogue: Sequence[Sought], stretch: range) -> Iterator[Suspect]:
    """Each reference's best passage within those frames, from the likeliest down."""
    if not catalogue or len(stretch) < _SHORTEST_STRETCH:
        return
    net = trawl.Net(chain.evidence(recording)[:, :, stretch.start : stretch.stop])
    catches = [(sought, catch) for sought in catalogue if (catch := net.best(sought.blocks))]
    for sought, catch in sorted(catches, key=lambda pair: -_promise(*pair)):
        if len(catch.steps) >= _FEWEST_STEPS and (
            suspect := _followed(recording, sought, catch, stretch.start)
        ):
            yield suspect


def _promise(sought: Sought, catch: trawl.Catch) -> float:
    """An ostinato fits many a passage at length, and must not crowd out the tunes."""
    pitches = [step.pitch for step in sought.steps[catch.steps.start : catch.steps.stop][:_MOST_STEPS]]
    return catch.score * min(surprise(pitches) / len(pitches), 1.5)


def _followed(recording: Recording, sought: Sought, catch: trawl.Catch, first: int) -> Suspect | None:
    passage = sought.steps[catch.steps.start : catch.steps.stop]
    steps, beat = passage[:_MOST_STEPS], _beat(sought, catch)
    rows = [row if row < PITCHES else row % 12 + 36 for row in rows_of(steps)]
    table, timing = chain.evidence(recording), in_rhythm(steps, beat, 0.1)
    around = max(first + catch.frames[0] - 6, 0)
    scores = chain.slide(table, rows, timing, around, around + 13)
    if scores.max(initial=0) <= 0:
        return None
    path = chain.trace(table, rows, timing, around + int(scores.argmax()))
    remaining = (passage[-1].onset or 0.0) - (sought.steps[catch.firsts[-1]].onset or 0.0)
    end = max(path.frames[-1], first + catch.frames[-1] + round(remaining * beat))
    signs = weigh(recording, steps, path, in_rhythm=True).signs._replace(trawled=math.log(catch.score))
    return Suspect(sought, passage, min(end, recording.frames), path, signs)


def _beat(sought: Sought, catch: trawl.Catch) -> float:
    """The frames in a beat, more finely than the trawl's grid of speeds gives it."""
    rough = catch.ratio * sought.beat * FRAMES_A_SECOND
    beats = (sought.steps[catch.firsts[-1]].onset or 0.0) - (sought.steps[catch.firsts[0]].onset or 0.0)
    fine = (catch.frames[-1] - catch.frames[0]) / beats if beats > 0 else rough
    return min(max(fine, rough / 1.08), rough * 1.08)


def _replay(suspect: Suspect, confidence: Confidence) -> Replay:
    reference, beat = suspect.sought.reference, suspect.sought.beat
    path, steps = suspect.path, suspect.steps
    notes = range(steps[0].notes.start, steps[-1].notes.stop)
    onsets, durations = reference.melody.onsets, reference.melody.durations
    start, end = path.frames[0] / FRAMES_A_SECOND, suspect.end / FRAMES_A_SECOND
    shift = transposition(steps, path.rows)
    replay = Replay(start, end, reference.name, notes, None, None, shift, None, confidence)
    if not (reference.tempo and onsets):
        return replay
    written = (onsets[steps[len(path.rows) - 1].notes.start] - onsets[notes[0]]) * beat
    return replay._replace(
        reference_start=round(onsets[notes[0]] * beat, 2),
        reference_end=round((onsets[notes[-1]] + (durations[notes[-1]] if durations else 0)) * beat, 2),
        time_ratio=round((path.frames[-2] - path.frames[0]) / FRAMES_A_SECOND / max(written, 0.01), 2),
    )


def _joined(found: list[Replay]) -> list[Replay]:
    """Stretches overlap, so a passage may be found twice, or a long one in pieces."""
    joined: list[Replay] = []
    for replay in sorted(found, key=lambda one: (one.reference, one.start, one.end)):
        if not joined or joined[-1].reference != replay.reference or not _continues(joined[-1], replay):
            joined.append(replay)
            continue
        last = joined[-1]
        further = max(last, replay, key=lambda one: one.notes.stop)
        joined[-1] = last._replace(
            end=max(last.end, replay.end),
            notes=range(last.notes.start, further.notes.stop),
            reference_end=further.reference_end,
            confidence=min(last.confidence, replay.confidence),
        )
    return sorted(joined, key=lambda one: one[:3])


def _continues(earlier: Replay, later: Replay) -> bool:
    """A last note's end is a guess, so a replay in another key must overlap by more than that to be the same."""
    return later.start <= earlier.end + (1 if later.transposition == earlier.transposition else -2)
