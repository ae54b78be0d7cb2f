"""Melodies as simple generators make them. They are nothing like music at large, and must not all seem related."""

import random
from itertools import accumulate

from benchmarks.tunes import Tune

DIATONIC = [pitch for pitch in range(55, 84) if pitch % 12 in (0, 2, 4, 5, 7, 9, 11)]
PENTATONIC = [pitch for pitch in DIATONIC if pitch % 12 not in (5, 11)]
# The pitches of each kind, and the moves among them. With no moves, any pitch may follow any.
KINDS = {
    "any semitone": (range(60, 73), ()),
    "any note of a scale": (DIATONIC[3:13], ()),
    "any pentatonic note": (PENTATONIC[2:9], ()),
    "steps on a scale": (DIATONIC, (-2, -1, -1, 0, 1, 1, 2)),
    "steps and skips": (DIATONIC, (-4, -3, -2, -1, -1, 1, 1, 2, 3, 4)),
    "chromatic walk": (range(48, 90), (-7, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 7)),
    "wide walk": (range(40, 96), (-11, -9, -8, -6, -3, -1, 1, 3, 6, 8, 9, 11)),
}
RHYTHMS = ((1,), (0.5, 0.5, 1, 1, 1.5, 2), (0.5, 1))


def generated(kind: str, tunes: int, notes: int, seed: int) -> list[Tune]:
    rng = random.Random(f"{kind} {seed}")
    return [_tune(kind, notes, rng)._replace(group=f"{kind} {number}", album=kind) for number in range(tunes)]


def mixed(tunes: int, notes: int, seed: int) -> list[Tune]:
    """Every kind in turn."""
    kinds = [generated(kind, tunes // len(KINDS), notes, seed) for kind in KINDS]
    return [tune for row in zip(*kinds, strict=True) for tune in row]


def _tune(kind: str, notes: int, rng: random.Random) -> Tune:
    (scale, moves), lengths = KINDS[kind], rng.choice(RHYTHMS)
    at = [rng.randrange(len(scale))]
    while len(at) < notes:
        ahead = at[-1] + rng.choice(moves) if moves else rng.randrange(len(scale))
        at += [ahead] if 0 <= ahead < len(scale) else []
    return Tune(tuple(scale[k] for k in at), tuple(accumulate(rng.choices(lengths, k=notes))))
