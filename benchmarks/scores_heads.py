"""Proposed head cells, beside each melody's first ten notes.

python -m benchmarks.scores_heads DATA

Game tunes are tried as they are and behind a stock vamp. A pair is two tunes from different series.
"""

import argparse
import gzip
import json
import random
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import mean

from benchmarks import tunes
from benchmarks.scores import as_midi, melody_of
from plangate.draft.head import propose
from plangate.match.cell import same_cells
from plangate.match.constants import EXCESS_P999
from plangate.match.run import firing_runs, intervals
from plangate.melody import Melody

VAMPS = (
    (0, 7, 12, 7),
    (0, 4, 7, 12, 7, 4),
    (0, 0, 7, 0, 10, 0, 7, 5),
    (0, 2, 4, 5, 7, 5, 4, 2),
    (0, 3, 5, 6, 5),
)
Proposer = Callable[[Melody], range | None]


def opening(melody: Melody) -> range:
    return range(10)


def behind_vamp(tune: tunes.Tune, vamp: list[int]) -> Melody:
    """The vamp opens the cue and closes it, in quavers."""
    start = len(vamp) / 2 - tune.onsets[0]
    onsets = [at / 2 for at in range(len(vamp))] + [start + onset for onset in tune.onsets]
    onsets += [onsets[-1] + 2 + at / 2 for at in range(len(vamp))]
    return Melody((*vamp, *tune.pitches, *vamp), tuple(onsets))


def returns(melody: Melody, notes: range) -> bool:
    steps = intervals(melody.pitches)
    shape = steps[notes.start : notes.stop - 1]
    return any(
        steps[at : at + len(shape)] == shape for at in range(len(steps)) if abs(at - notes.start) > len(shape)
    )


def games(sample: list[tunes.Tune], proposer: Proposer) -> str:
    rng, cells, back, in_vamp = random.Random(0), [], [], []
    for tune in sample:
        melody = Melody(tune.pitches, tune.onsets)
        if notes := proposer(melody):
            cells.append(tune.cut(notes.start, len(notes)))
            back.append(returns(melody, notes))
        vamp = [tune.pitches[0] - 12 + step for step in rng.choice(VAMPS) * rng.choice((2, 4, 8))]
        notes = proposer(behind_vamp(tune, vamp)) or range(0)
        in_vamp.append(sum(not 0 <= at - len(vamp) < len(tune.pitches) for at in notes) > 2)
    kin = [tunes.ONE_SERIES.get(cell.group, cell.group) for cell in cells]
    fired = {(run.a, run.b) for run in firing_runs(cells, EXCESS_P999)} | set(same_cells(cells))
    pairs = sum(a != b for a, b in combinations(kin, 2))
    return (
        f"{len(cells)} of {len(sample)} have one, {mean(back):.0%} return, {sum(in_vamp)} lie in the vamp, "
        f"{sum(kin[a] != kin[b] for a, b in fired)} of {pairs:,} pairs fire"
    )


def sonatas(data: Path) -> None:
    """Piano scores whose motifs are labelled: are they in the melody, in the parts, and in the head cell?"""
    in_melody, in_cell, by_chance = [], [], []
    with gzip.open(data / "motif-returns.jsonl.gz", "rt") as rows:
        for notes in (json.loads(row)["notes"] for row in rows):
            notes = [(pitch, onset + 8, length, *rest) for onset, pitch, length, *rest in notes if length > 0]
            hands = [[note[:3] for note in notes if bool(note[3]) == left] for left in (False, True)]
            melody = melody_of(as_midi([Melody(*zip(*hand, strict=True)) for hand in hands]))
            motifs = {(round(note[1], 1), note[0]) for note in notes if note[4]}
            marked = [(round(t, 1), p) in motifs for t, p in zip(melody.onsets, melody.pitches, strict=True)]
            in_melody.append(sum(marked) / len(motifs))
            in_cell.append(mean(marked[at] for at in propose(melody)) >= 0.5)
            by_chance.append(mean(marked))
    print(
        f"sonatas: the melody holds {mean(in_melody):.0%} of motif notes, which are {mean(by_chance):.0%} of it; "
        f"{sum(in_cell)} of {len(in_cell)} head cells are at least half motif"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for tuning in (True, False):
        sample = tunes.split(tunes.games(data), tuning=tuning)
        for proposer in (opening, propose):
            print(
                f"{'tuning' if tuning else 'reporting'} half, {proposer.__name__}: {games(sample, proposer)}"
            )
    sonatas(data)


if __name__ == "__main__":
    main()
