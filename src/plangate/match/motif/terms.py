"""What speaks for and against a placing of a motif, as numbers. `weights` says what each is worth."""

from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints, earlier
from plangate.match.motif.placings import OPENING, Starts
from plangate.match.notes import Notes
from plangate.match.surprise import BIT
from plangate.match.walk import Paths, timing


class Setting(NamedTuple):
    """What `Notes` doesn't hold."""

    held: Floats
    """How long the note at each place lasts; NaN where that is not given."""
    leading: Flags
    """Which lines are a cue's melody."""
    commonness: Floats
    """For each line's cue, log2 of the places that have the motif's rhythm, and that have its contour too: as a
    number, and as a share. The more the cue does so anyway, the less either says."""


class Measured(NamedTuple):
    terms: dict[str, Floats]
    speed: Floats
    """The motif's beats to one of the line; NaN without rhythm."""
    intact: Flags
    """Every interval is the motif's, no step is out of time, and at most one note is added for each step."""
    faithful: Flags
    """It is intact, and no note is added."""


class _Steps:
    """Each pair of a path against the pair before it. A path's first pair makes no step."""

    def __init__(self, notes: Notes, paths: Paths) -> None:
        self.first, self.last, self.owner = paths.first, paths.last, paths.owner
        self.real = np.ones(len(paths.a), dtype=np.bool_)
        self.real[self.first] = False
        self.leap_a, self.leap_b = (np.diff(notes.pitch.take(at), prepend=np.int16(0)) for at in paths[:2])
        self.time_a, self.time_b = (np.diff(notes.onset.take(at), prepend=0) for at in paths[:2])

    def total(self, values: Flags | Ints | Floats) -> Floats:
        return np.add.reduceat(values * self.real, self.first, dtype=np.float32)


def commonness(notes: Notes, starts: Starts, motif_of: Ints) -> Floats:
    length, way = (
        notes.codes.length.astype(np.int16),
        np.sign(notes.pitch - earlier(notes.pitch)).astype(np.int8),
    )
    untimed = ~(notes.timed[notes.line[starts.a]] & notes.timed[notes.line[starts.b]])
    rhythm, contour = np.ones((2, len(untimed)), dtype=np.bool_)
    for step in range(1, OPENING + 1):
        past = starts.size <= step
        rhythm &= past | untimed | (np.abs(length[step:].take(starts.a) - length[step:].take(starts.b)) <= 1)
        contour &= past | (way[step:].take(starts.a) == way[step:].take(starts.b))
    cue = notes.line[starts.a]
    every, *some = (
        np.bincount(cue, flags, len(motif_of))[motif_of] + 1 for flags in (None, rhythm, rhythm & contour)
    )
    shares = np.log2(some / every)
    # Parts double one another, so the number is that for a line as long as the melody.
    return np.concatenate([np.maximum(shares + np.log2(notes.count[motif_of + 1] + 1), 0), shares])


def measure(notes: Notes, setting: Setting, paths: Paths) -> Measured:
    steps = _Steps(notes, paths)
    a, b, first, last = paths.a, paths.b, steps.first, steps.last
    size = notes.count[notes.line[a[first]]] - 1
    speed = _speed(notes, paths, steps)
    in_time, out_of_time = timing(steps.time_a, steps.time_b * speed[steps.owner])
    apart, alike = np.abs(steps.leap_a - steps.leap_b), np.sign(steps.leap_a) == np.sign(steps.leap_b)
    exact, near, octave = apart == 0, (apart == 1) & alike, apart == 12
    wider = alike & ~(exact | near | octave)
    right = exact | near
    direct = b - earlier(b) == a - earlier(a)
    shift = notes.pitch.take(b) - notes.pitch.take(a)
    counts = {
        "near": steps.total(near),
        "octave": steps.total(octave),
        "wider": steps.total(wider),
        "astray": steps.total(~alike & ~octave),
        "missing": size + 1 - paths.count,
        "added": np.maximum(b[last] - b[first] - (a[last] - a[first]), 0),
        "out of time": steps.total(out_of_time),
        "held otherwise": steps.total(_held_otherwise(setting, paths, speed[steps.owner])),
    }
    whole = steps.total(exact) == size
    intact = whole & (counts["added"] <= size) & (counts["out of time"] == 0)
    faithful = intact & (counts["added"] == 0)
    our_bits, their_bits = notes.pitch_bits.take(a), notes.pitch_bits.take(b)
    in_step = (steps.total(direct & ~out_of_time) == size) & ~(np.abs(speed - 1) > 0)
    shaped = in_step & (steps.total(alike) == size)
    common = setting.commonness[:, notes.line[b[first]]]
    terms = {
        "constant": np.ones(len(size)),
        "size": np.log2(size),
        "shortness": 1 / size,
        **{f"share {name}": np.minimum(count / size, 1) for name, count in counts.items()},
        **{f"any {name}": count > 0 for name, count in counts.items()},
        "every interval": whole,
        "every interval and more": whole * np.log2(size) * (counts["added"] > 0),
        "faithful": faithful,
        "exact bits": _logged(steps.total(our_bits * exact)),
        "right bits": _logged(steps.total(our_bits * right)),
        "direct bits": _logged(steps.total(their_bits * (right & direct))),
        "rhythm bits": _logged(steps.total(notes.rhythm_bits.take(a) * (in_time & direct))),
        "both bits": _logged(steps.total((our_bits + notes.rhythm_bits.take(a)) * (right & ~out_of_time))),
        "in one key": np.maximum(*(steps.total(shift == shift[end][steps.owner]) for end in (first, last)))
        / size,
        "home key": steps.total(shift % 12 == 0) / size,
        "other speed": np.abs(speed - 1) > 0,
        "other speed, short": (np.abs(speed - 1) > 0) / size,
        "far faster": np.fmax(np.log2(speed) - 1, 0),
        "opens": (notes.depth[a[first]] == 0) & (right & direct)[first + 1],
        "closes": (notes.depth[a[last]] == size) & (right & direct)[last],
        "same rhythm": in_step,
        "same contour": shaped,
        "rhythm's number": in_step * common[0],
        "contour's number": shaped * common[1],
        "rhythm's share": in_step * common[2],
        "contour's share": shaped * common[3],
        "leading": setting.leading[notes.line[b[first]]],
        **_edges(notes, setting, paths, steps, speed),
    }
    return Measured(terms, speed, intact, faithful)


def _logged(eighths: Floats) -> Floats:
    return np.log2(1 + eighths / (4 * BIT))


def _speed(notes: Notes, paths: Paths, steps: _Steps) -> Floats:
    """The motif's own speed, unless that of the whole path or of its middle step keeps more steps in time."""
    first, last = steps.first, steps.last
    with np.errstate(all="ignore"):
        span_a, span_b = (notes.onset[at[last]] - notes.onset[at[first]] for at in paths[:2])
        middle = (first + last + 1) // 2
        options = np.array(
            [span_a * span_b * 0 + 1, span_a / span_b, steps.time_a[middle] / steps.time_b[middle]]
        )
        kept = [steps.total(timing(steps.time_a, steps.time_b * speed[steps.owner])[0]) for speed in options]
    kept[0] += 1.5 * (paths.count > 3) * (np.maximum(kept[1], kept[2]) < paths.count - 1)
    speed: Floats = options[np.argmax(kept, axis=0), np.arange(len(first))]
    return speed


def _held_otherwise(setting: Setting, paths: Paths, speed: Floats) -> Flags:
    """Whether the note that each step leaves is held for another time than the motif's."""
    return timing(setting.held.take(earlier(paths.a)), setting.held.take(earlier(paths.b)) * speed)[1]


def _edges(notes: Notes, setting: Setting, paths: Paths, steps: _Steps, speed: Floats) -> dict[str, Floats]:
    """Whether it stands as a phrase does, or is cut out of a longer figure."""
    start, stop, closing = paths.b[steps.first], paths.b[steps.last], setting.held[paths.a[steps.last]]
    onset, degree = notes.onset, notes.codes.degree
    before, after = onset[start] - onset[start - 1], (onset[stop + 1] - onset[stop]) * speed
    timed = np.isfinite(speed)
    return {
        "after a rest": timed & ~(before <= setting.held[start - 1] * 1.1),
        "after a longer note": timed & ~(before <= (onset[start + 1] - onset[start]) * 1.1),
        "runs in": degree[start] == degree[start + 1],
        "runs on": degree[stop] == degree[stop + 1],
        "cut short": after < closing * 0.8,
        "ends alike": timing(closing, setting.held[stop] * speed)[0],
    }
