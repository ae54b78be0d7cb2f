"""Grow seeds into local alignments, thousands at a time.

From a seed, a walker goes each way along both lines. A move takes one to three notes in each, so it can pass
over a changed, added or dropped note, and should land on the same interval, or on one a semitone or an octave
off. It earns the surprise of what it lands on, more if the time adds up, less the price of its edit. The walker
takes the move that earns most, looking two steps further, and stops once it has fallen well below its best.
These prices only steer. What a path is worth is settled afterwards, in `weigh`.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints, earlier, ranges
from plangate.match.notes import Notes
from plangate.match.seeds import INVERSION, RETROGRADE, SEED_STEPS, Seeds
from plangate.match.steps import SILENT
from plangate.match.surprise import BIT

REACH = 3
TIME_TOLERANCE = np.float32(0.16)

# Prices in eighths of a bit. A move's price goes by the notes that it takes in a (rows) and in b (columns).
_MOVE = np.array([[0, 36, 72], [36, 28, 80], [72, 80, 64]], dtype=np.int16)[:, :, None]
_ASTRAY = np.array([[64, 500, 500], [500, 500, 500], [500, 500, 500]], dtype=np.int16)[:, :, None]
_STEP = np.int16(4)
_SEMITONE = np.int16(12)
_OCTAVE = np.int16(48)
_IN_TIME = np.int16(4)
_OUT_OF_TIME = np.int16(10)
_EDIT_OUT_OF_TIME = np.int16(20)
_GOES_ON = np.int16(16)
_GOES_FURTHER = np.int16(10)
_PREFERRED = np.int16(200)
_BARRED = np.int16(700)
_GLANCE_MOVES = 12
_GLANCE_DROP = 4 * BIT
_DROP = 12 * BIT

_AHEAD = np.arange(REACH + 3)[:, None]
_RANKS = 16
_RANK = np.arange(REACH**2, dtype=np.int16).reshape(REACH, REACH, 1)


class Paths(NamedTuple):
    """Alignments, end to end: each has `count` pairs of places (`a`, `b`), rising in a."""

    a: Ints
    b: Ints
    count: Ints  # type: ignore[assignment]
    speed: Floats
    """The beats of a to one of b; NaN where rhythm is no evidence."""
    form: Ints

    @property
    def first(self) -> Ints:
        return np.cumsum(self.count) - self.count

    @property
    def last(self) -> Ints:
        return np.cumsum(self.count) - 1

    @property
    def owner(self) -> Ints:
        """The path that each pair belongs to."""
        return np.repeat(np.arange(len(self.count)), self.count)

    @property
    def answered(self) -> Ints:
        """The notes that each pair adds. A changed note still answers a note, so it is the fewer that a move takes."""
        notes: Ints = np.minimum(self.a - earlier(self.a), np.abs(self.b - earlier(self.b)))
        notes[self.first] = 1
        return notes

    def pick(self, rows: Ints) -> "Paths":
        return self.cut(rows, self.first[rows], self.count[rows])

    def cut(self, rows: Ints, first: Ints, count: Ints) -> "Paths":
        """Of each of these paths, `count` pairs from the pair numbered `first`."""
        pairs = ranges(first, count)
        return Paths(self.a[pairs], self.b[pairs], count, self.speed[rows], self.form[rows])


class _Options(NamedTuple):
    """Moves of one, two and three notes in one line."""

    leap: Ints
    time: Floats
    pitch_bits: Ints
    rhythm_bits: Ints
    then: Ints
    """The four intervals after the first note ahead."""


class _Stride(NamedTuple):
    """The walkers that are still going, where they stand, and by how much each has passed its best."""

    walker: Ints
    a: Ints
    b: Ints
    rise: Ints


def glance(notes: Notes, seeds: Seeds) -> Floats:
    """Roughly what each seed is worth, in bits: its first steps as they stand, and a short walk either way."""
    speed, way = _speed(notes, seeds), np.where(seeds.form == RETROGRADE, -1, 1)
    in_a, in_b = seeds.a + _AHEAD[: SEED_STEPS + 1], seeds.b + _AHEAD[: SEED_STEPS + 1] * way
    step_a, step_b = in_a[1:], in_b[1:] + (way < 0)
    leap_a, leap_b = (np.abs(np.diff(notes.pitch.take(at), axis=0)) for at in (in_a, in_b))
    time_a, time_b = (np.diff(notes.onset.take(at), axis=0) for at in (in_a, in_b))
    in_time, out_of_time = timing(time_a, time_b * speed)
    gain = notes.pitch_bits.take(step_a) + notes.pitch_bits.take(step_b)
    gain += in_time * (notes.rhythm_bits.take(step_a) + notes.rhythm_bits.take(step_b))
    gain = (
        (gain >> 1) + _STEP + in_time * _IN_TIME - out_of_time * _OUT_OF_TIME - (leap_a != leap_b) * _SEMITONE
    )
    earned = np.zeros(2 * len(speed), dtype=np.int16)
    strides = _strides(
        notes, np.append(in_a[-1], seeds.a), np.append(in_b[-1], seeds.b), speed, seeds.form, _GLANCE_DROP
    )
    for stride in islice(strides, _GLANCE_MOVES):
        earned[stride.walker] += np.maximum(stride.rise, 0)
    worth: Floats = (gain.sum(axis=0) + earned.reshape(2, -1).sum(axis=0)) / BIT
    return worth


def walk(notes: Notes, seeds: Seeds) -> Paths:
    """The path through each seed, for as far as it goes. Its ends are loose: they still need trimming."""
    size, speed = len(seeds.a), _speed(notes, seeds)
    strides = list(_strides(notes, np.tile(seeds.a, 2), np.tile(seeds.b, 2), speed, seeds.form, _DROP))
    walker, in_a, in_b, _ = map(np.concatenate, zip(*strides, strict=True))
    moves = np.repeat(np.arange(1, len(strides) + 1), [len(stride.walker) for stride in strides])
    forward, backward = np.bincount(walker, minlength=2 * size).reshape(2, -1)
    count = forward + backward + 1
    centre = np.cumsum(count) - count + backward
    a, b = np.zeros((2, count.sum()), dtype=np.intp)
    a[centre], b[centre] = seeds.a, seeds.b
    slot = np.tile(centre, 2)[walker] + np.where(walker < size, moves, -moves)
    a[slot], b[slot] = in_a, in_b
    return Paths(a, b, count, speed, seeds.form)


def timing(time_a: Floats, time_b: Floats) -> tuple[Flags, Flags]:
    """Which lengths agree, and which differ. Where either is not given, they do neither."""
    late, allowed = np.abs(time_a - time_b), time_a * TIME_TOLERANCE
    return late <= allowed, late > allowed


def _speed(notes: Notes, seeds: Seeds) -> Floats:
    """The middle one of the speeds of the seed's first three steps."""
    a, b = (notes.onset.take(place + _AHEAD[: SEED_STEPS + 1]) for place in (seeds.a, seeds.b))
    with np.errstate(all="ignore"):
        x, y, z = ((a[1:] - a[:-1]) / (b[1:] - b[:-1])).astype(np.float32)
    speed: Floats = np.maximum(np.minimum(x, y), np.minimum(np.maximum(x, y), z))
    # Played backwards, a rhythm may mirror the notes' starts or their lengths, so it is no evidence.
    speed[np.isinf(speed) | (seeds.form == RETROGRADE)] = np.nan
    return speed


def _strides(notes: Notes, a: Ints, b: Ints, speed: Floats, form: Ints, drop: int) -> Iterator[_Stride]:
    """The walkers that start from the first half of the places go forwards, and the others backwards."""
    size = len(form)
    walker, form, speed = np.arange(2 * size), np.tile(form, 2), np.tile(speed, 2)
    way_a: Ints = np.repeat([1, -1], size)
    way_b: Ints = np.where(form == RETROGRADE, -way_a, way_a)
    sign = np.where(form == INVERSION, -1, 1).astype(np.int16)
    rise: Ints = np.zeros(2 * size, dtype=np.int16)
    while len(walker):
        x = _options(notes, a, way_a)
        y = _options(notes, b, way_b, sign[walker])
        gain, take_a, take_b = _best_move(x, y._replace(time=y.time * speed[walker]))
        rise = gain + np.minimum(rise, 0)
        going = np.flatnonzero(rise > -drop)
        a, b = (a + way_a * take_a)[going], (b + way_b * take_b)[going]
        walker, way_a, way_b, rise = walker[going], way_a[going], way_b[going], rise[going]
        yield _Stride(walker, a, b, rise)


def _options(notes: Notes, place: Ints, way: Ints, sign: Ints | None = None) -> _Options:
    ahead = place + _AHEAD * way
    pitch, onset = notes.pitch.take(ahead), notes.onset.take(ahead[: REACH + 1])
    step = ahead[1 : REACH + 1] + (way < 0)
    bits = notes.pitch_bits.take(step) - (pitch[1 : REACH + 1] == SILENT) * _BARRED
    leap, then = pitch[1 : REACH + 1] - pitch[0], pitch[2:] - pitch[1:-1]
    if sign is None:
        # Past the end of both lines, the two must not seem to go on alike.
        then += (pitch[2:] == SILENT) * _BARRED * 4
    else:
        leap, then = leap * sign, then * sign
    time = np.abs((onset[1:] - onset[0]).astype(np.float32))
    return _Options(leap, time, bits, notes.rhythm_bits.take(step), then)


def _best_move(x: _Options, y: _Options) -> tuple[Ints, Ints, Ints]:
    """The gain of the best move, and the notes that it takes in a and in b."""
    apart = np.abs(x.leap[:, None] - y.leap)
    exact, octave = apart == 0, apart == 12
    semitone = (apart == 1) & (x.leap != 0)[:, None] & (y.leap != 0)
    in_time, out_of_time = timing(x.time[:, None], y.time)
    gain = (x.pitch_bits[:, None] + y.pitch_bits + in_time * (x.rhythm_bits[:, None] + y.rhythm_bits)) >> 1
    gain += _STEP - _MOVE + in_time * _IN_TIME - semitone * _SEMITONE - octave * _OCTAVE
    gain -= out_of_time * (_OUT_OF_TIME + (~exact | (_MOVE > 0)) * _EDIT_OUT_OF_TIME)
    astray = ~(exact | semitone | octave)
    gain += astray * (np.minimum(gain, 0) - gain - _ASTRAY)
    same = x.then[:, None] == y.then
    hope = same[:-1, :-1] * (_GOES_ON + same[1:, 1:] * _GOES_FURTHER)
    # Or a dull note that both lines share would be passed over for a surprising one behind it.
    hope[0, 0] += (exact[0, 0] & ~out_of_time[0, 0]) * _PREFERRED
    for skip in range(1, REACH):
        hope[skip, skip] -= exact[0, 0] * _PREFERRED
    # The move's number rides in the low bits, so one maximum picks it, and a tie goes to the shortest.
    choice = ((gain + hope) * _RANKS - _RANK).reshape(REACH**2, -1).max(axis=0)
    move = (-choice & (_RANKS - 1)).astype(np.intp)
    rows = move // REACH
    return gain.ravel()[move * len(move) + np.arange(len(move))], rows + 1, move - rows * REACH + 1
