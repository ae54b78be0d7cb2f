"""Every statement of a known hook in a recording, in any key and at any speed."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Literal, NamedTuple

import numpy as np

from plangate.audio.network import LOWEST, PITCHES
from plangate.audio.partials import FRAMES_A_SECOND
from plangate.audio.salience import Recording
from plangate.audio.sighting import as_written, sightings
from plangate.audio.signs import Sighting, scale
from plangate.audio.steps import Step, rows_of, steps_of, transposition
from plangate.melody import Melody

MOST_NOTES = 16
# Quarter-octave steps from 330 to 29 beats a minute: half to double of any ordinary tempo.
_ANY_BEAT = tuple(4.5 * 2 ** (step / 4) for step in range(15))
_MISSES = 3
_PIECE_STEPS = 8
_OTHER_RHYTHM_PENALTY = 1.5
_PIECE_PENALTY = 2.5
_USUAL_FRAMES = 240 * FRAMES_A_SECOND
_FAINTER_STATEMENT = 2.5
_MOSTLY = 0.7
_COLOUR_DISTANCE = 0.3
_BRIGHTNESS_STEP = 0.3


class Bar(Enum):
    STRICT = "strict"
    """For another cue's hook: unrelated music seldom clears it."""
    LENIENT = "lenient"
    """For a cue's own hook: a buried statement clears it, and most other tunes don't."""


class Heard(NamedTuple):
    """One statement of a hook. Times are in seconds."""

    start: float
    end: float
    transposition: int
    """From -5 to 6: a typed hook's octave means nothing, so the octave is left to `register`."""
    time_ratio: float | None
    """Length as heard over length as written; None unless the hook has a rhythm and a tempo."""
    lift: float
    """The hook's score here over its ordinary score in this recording."""
    register: float
    """The mean MIDI pitch as heard."""
    colour: tuple[float, ...]
    """The shares of the first harmonics in the sound."""
    notes: tuple[int, ...]
    """The hook's notes that were really heard, counted from 0."""
    whole: bool
    strict: bool
    """It clears the strict bar."""
    pace: float
    """Seconds from the first note to the last change of pitch. Two statements' paces give their time ratio."""


class _Search(NamedTuple):
    steps: Sequence[Step]
    beats: Sequence[float]
    penalty: float


class _Weighed(NamedTuple):
    margin: float
    """The odds, over the strict bar."""
    steps: Sequence[Step]
    sighting: Sighting


def searchable(hook: Melody) -> bool:
    """Whether a search can tell anything: the hook changes pitch twice, within the range that is analysed."""
    steps = _opening(hook)
    return len(steps) >= 3 and max(rows_of(steps)) < PITCHES


def find_hook(
    recording: Recording, hook: Melody, tempo: float | None = None, bar: Bar = Bar.STRICT, licensed: int = 0
) -> list[Heard]:
    """The statements in which more than `licensed` of the hook's first sixteen notes are heard, in order of time.

    Search one recording for all its hooks before taking up the next.
    """
    if not searchable(hook):
        return []
    steps = _opening(hook)
    found = [one for search in _searches(steps, tempo, bar) for one in _clearing(recording, search, bar)]
    if not found and bar is Bar.LENIENT and tempo and hook.onsets:
        found = list(_as_written(recording, hook, tempo))
    # A piece of the hook is reported only where the whole is not.
    found.sort(key=lambda one: (len(one.steps) < len(steps), -one.margin))
    kept: list[_Weighed] = []
    for one in found:
        # Beside a plain statement, a faint one is far more often chance than a second statement.
        plausible = one.margin >= min(0, found[0].margin - _FAINTER_STATEMENT)
        if plausible and not any(_overlap(one.sighting, other.sighting) for other in kept):
            kept.append(one)
    heard = (_heard(one, len(steps), tempo, recording.frames) for one in kept)
    return sorted((one for one in heard if len(one.notes) > licensed), key=lambda one: one.start)


def colour_change(before: Heard, after: Heard) -> Literal["brighter", "darker", "another colour"] | None:
    """How the sound of the line differs between two statements; None when it is much the same."""
    difference = np.subtract(after.colour, before.colour)
    if np.abs(difference).sum() < _COLOUR_DISTANCE:
        return None
    brightening = difference @ np.arange(len(difference))
    if abs(brightening) < _BRIGHTNESS_STEP:
        return "another colour"
    return "brighter" if brightening > 0 else "darker"


def beats_to_try(tempo: float | None) -> Sequence[float]:
    """The lengths of a beat, in frames, from half to double."""
    return [60 * FRAMES_A_SECOND / tempo * 2 ** (step / 4) for step in range(-4, 5)] if tempo else _ANY_BEAT


def _opening(hook: Melody) -> list[Step]:
    return steps_of(Melody(hook.pitches[:MOST_NOTES], hook.onsets[:MOST_NOTES]))


def _searches(steps: Sequence[Step], tempo: float | None, bar: Bar) -> list[_Search]:
    beats = () if steps[0].onset is None else beats_to_try(tempo)
    searches = [_Search(steps, beats, 0.0)]
    if beats:
        # A renderer may keep the notes and ignore the rhythm.
        searches.append(_Search(steps, (), _OTHER_RHYTHM_PENALTY))
    if bar is Bar.STRICT and len(steps) >= _PIECE_STEPS + 3:
        searches += [
            _Search(piece, beats, _PIECE_PENALTY) for piece in (steps[:_PIECE_STEPS], steps[-_PIECE_STEPS:])
        ]
    return searches


def _clearing(recording: Recording, search: _Search, bar: Bar) -> Iterator[_Weighed]:
    bars = scale("rhythm" if search.beats else "free")
    least = 0.0 if bar is Bar.STRICT else bars.low_bar - bars.high_bar
    # A longer recording holds a better accident.
    needed = bars.high_bar + search.penalty + math.log(max(recording.frames / _USUAL_FRAMES, 1))
    misses = hits = 0
    for sighting in sightings(recording, search.steps, search.beats):
        margin = bars.odds(sighting.signs) - needed
        if margin >= 0 or (margin >= least and np.mean(_sounding(sighting)) > _MOSTLY):
            yield _Weighed(margin, search.steps, sighting)
        hits += margin >= 0
        misses += margin < 0
        # Each real statement has near misses around it, which score above a fainter statement.
        if misses >= _MISSES * (hits + 1):
            return


def _as_written(recording: Recording, hook: Melody, tempo: float) -> Iterator[_Weighed]:
    notes = zip(range(MOST_NOTES), hook.pitches, hook.onsets, strict=False)
    # In strict time, each repeated note is evidence too.
    steps = [Step(pitch, range(index, index + 1), onset) for index, pitch, onset in notes]
    if sighting := as_written(recording, steps, 60 * FRAMES_A_SECOND / tempo):
        yield _Weighed(-math.inf, steps, sighting)


def _overlap(one: Sighting, other: Sighting) -> bool:
    """A last note's end is a guess, and may be the next statement's first note, so it does not count."""
    return one.path.frames[0] < other.path.frames[-2] and other.path.frames[0] < one.path.frames[-2]


def _heard(weighed: _Weighed, hook_steps: int, tempo: float | None, frames: int) -> Heard:
    margin, steps, sighting = weighed
    path, sounding = sighting.path, _sounding(sighting)
    pace = (path.frames[-2] - path.frames[0]) / FRAMES_A_SECOND
    written = (steps[-1].onset or 0.0) - (steps[0].onset or 0.0)
    # The lower of a harmonic's shares over the notes is the player's own; the rest is accompaniment.
    shares = np.quantile(sighting.harmonics / sighting.harmonics.sum(axis=1, keepdims=True), 0.4, axis=0)
    return Heard(
        start=path.frames[0] / FRAMES_A_SECOND,
        end=min(path.frames[-1], frames) / FRAMES_A_SECOND,
        transposition=transposition(steps, path.rows),
        time_ratio=round(pace * tempo / 60 / written, 2) if tempo and written > 0 else None,
        lift=round(sighting.signs.score / sighting.background, 2),
        register=round(LOWEST + float(np.average(path.rows, weights=[len(s.notes) for s in steps])), 1),
        colour=tuple(round(float(share), 3) for share in shares / shares.sum()),
        notes=tuple(_notes_heard(steps, sounding, sighting.struck)),
        whole=len(steps) >= hook_steps and all(sounding),
        strict=margin >= 0,
        pace=pace,
    )


def _sounding(sighting: Sighting) -> list[bool]:
    """A path passes through every step, so those far fainter than the rest were not really there."""
    evidence, attacks = sighting.path.evidence, sighting.attacks
    least = np.where(attacks >= 0.1 * np.median(attacks), 0.5, 0.75)
    return list(evidence >= least * np.median(evidence))


def _notes_heard(steps: Sequence[Step], sounding: Sequence[bool], struck: Sequence[int]) -> Iterator[int]:
    """Between two steps that are heard, repeated notes are taken on trust. At an edge they must be struck."""
    beside = [False, *sounding, False]
    for index, step in enumerate(steps):
        if sounding[index] and not beside[index + 2]:
            yield from step.notes[: struck[index]]
        elif sounding[index]:
            yield from step.notes if beside[index] else step.notes[-struck[index] :]
