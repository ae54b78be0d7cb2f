"""Altered copies of real passages, and cues with such a copy planted in them."""

import random
from itertools import accumulate, pairwise

from benchmarks.tunes import Tune, kin

WHOLE = 200
"""The notes in a whole cue."""
EDITS = ("changed", "octave", "passing", "split", "dropped")
ALTERATIONS = (*EDITS, "mixed", "mode", "scale move")
"""The kinds that the headline figures draw from."""
OTHERS = ("literal", "new rhythm", "mixed, time not kept", "mode and mixed", "rough")
ROUGH_EDITS = (*EDITS, "leap", "stray", "early", "early")
"""Edits as arrangers and singers make them, which keep the weights from leaning on the tidy ones."""
MAJOR = (0, 2, 4, 5, 7, 9, 11)


def passage(tune: Tune, notes: int, rng: random.Random, *, opening: bool = False) -> Tune | None:
    """A stretch of the tune, unless it has under three different pitches: nobody owns a trill."""
    cut = tune.cut(0 if opening else rng.randrange(max(len(tune.pitches) - notes, 1)), notes)
    return cut if len(cut.pitches) == notes and len(set(cut.pitches)) >= 3 else None


def alter(tune: Tune, kind: str, rng: random.Random) -> Tune:
    """A copy in another key and maybe at another speed, with one edit in six notes or a change throughout."""
    pitches, onsets = list(tune.pitches), list(tune.onsets)
    if kind.startswith(("mode", "scale move")):
        pitches = _rescaled(pitches, kind, rng)
    if kind == "new rhythm":
        onsets = list(accumulate(rng.choice((0.5, 0.5, 1, 1, 1.5, 2)) for _ in pitches))
    elif kind in EDITS or "mixed" in kind or kind == "rough":
        edits = (kind,) if kind in EDITS else ROUGH_EDITS if kind == "rough" else EDITS
        for at in sorted(rng.sample(range(1, len(pitches) - 1), round(len(pitches) / 6)), reverse=True):
            _edit(pitches, onsets, at, rng.choice(edits), rng)
            if kind.endswith("time not kept"):
                late = rng.choice((0.5, 1, 2)) * (onsets[at] - onsets[at - 1])
                onsets[at:] = [onset + late for onset in onsets[at:]]
    shift, speed = rng.randint(-6, 6), rng.choice((1, 1, 2, 0.5, 1.5))
    return tune._replace(
        pitches=tuple(pitch + shift for pitch in pitches),
        onsets=tuple((onset - onsets[0]) * speed for onset in onsets),
    )


def plant(host: Tune, copy: Tune, at: int) -> Tune:
    """The host with the copy in place of as many notes, from note `at`."""
    gaps = [after - before for before, after in pairwise(host.onsets)]
    gaps[at : at + len(copy.pitches) - 1] = [after - before for before, after in pairwise(copy.onsets)]
    pitches = (*host.pitches[:at], *copy.pitches, *host.pitches[at + len(copy.pitches) :])
    return host._replace(pitches=pitches, onsets=tuple(accumulate(gaps, initial=0.0)))


def _edit(pitches: list[int], onsets: list[float], at: int, kind: str, rng: random.Random) -> None:
    if kind == "changed":
        pitches[at] += rng.choice((-4, -3, -2, -1, 1, 2, 3, 4))
    elif kind == "octave":
        pitches[at] += rng.choice((-12, 12))
    elif kind == "leap":
        pitches[at] += rng.choice((-7, -5, 5, 7))
    elif kind == "early":
        onsets[at] -= (onsets[at] - onsets[at - 1]) * rng.choice((1 / 3, 1 / 2))
    elif kind == "dropped":
        del pitches[at], onsets[at]
    else:
        here, there = pitches[at : at + 2]
        between = (here + there) // 2 if abs(here - there) > 2 else max(here, there) + 2
        pitches.insert(at + 1, {"split": here, "stray": here + rng.randint(-5, 5)}.get(kind, between))
        onsets.insert(at + 1, (onsets[at] + onsets[at + 1]) / 2)


def _rescaled(pitches: list[int], kind: str, rng: random.Random) -> list[int]:
    tonic = max(range(12), key=lambda key: sum((pitch - key) % 12 in MAJOR for pitch in pitches))
    if kind.startswith("mode"):
        return [pitch - ((pitch - tonic) % 12 in (4, 9, 11)) for pitch in pitches]
    scale = [pitch for pitch in range(-24, 160) if (pitch - tonic) % 12 in MAJOR]
    move = rng.choice((-2, -1, 1, 2))
    degrees = [max(k for k, member in enumerate(scale) if member <= pitch) for pitch in pitches]
    return [scale[k + move] + pitch - scale[k] for k, pitch in zip(degrees, pitches, strict=True)]


def trial(tunes: list[Tune], sizes: tuple[int, int, int], kind: str, rng: random.Random) -> tuple[Tune, Tune]:
    """Two lines of the first two sizes, of which the second holds a copy of a passage of the third size."""
    size_a, size_b, notes = sizes
    original = None
    while original is None:
        source = rng.choice(tunes).cut(0, WHOLE)
        original = passage(source, notes, rng, opening=size_a == notes and rng.random() < 0.5)

    fullest = max(len(tune.pitches) for tune in tunes if kin(tune) != kin(source))

    def inside(copy: Tune, size: int) -> Tune:
        host = source
        while kin(host) == kin(source) or len(host.pitches) < min(size, fullest):
            host = rng.choice(tunes)
        host = host.cut(0, size)
        return plant(host, copy, rng.randrange(max(len(host.pitches) - len(copy.pitches), 0) + 1))

    copy = alter(original, kind, rng)
    a = original if size_a == notes else source if size_a == WHOLE else inside(original, size_a)
    return a, copy if size_b == notes else inside(copy, size_b)
