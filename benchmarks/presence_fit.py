"""Fit the weights by which a placing of a motif is judged, on the tuning halves alone.

python -m benchmarks.presence_fit DATA > weights.py    # then move it to src/plangate/match/motif/weights.py
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.presence_data import KINDS, Case, overlap, planted, sonatas
from plangate.match.motif.statements import Searched
from plangate.match.run import intervals

_RIDGE = 2.0
_LENIENCE = 0.4
"""Added to the log-odds, because F1 is highest where a placing with less than even odds is kept."""
_HEADER = '''"""What each term of `terms` adds to the log-odds of a statement: with rhythm, and without.

Written by `python -m benchmarks.presence_fit`: a logistic fit to eight movements of BPS-motif (Hsiao et al. 2023),
and to hooks planted in half of VGMIDI's melodies (Ferreira and Whitehead).
"""
'''


class Rows(NamedTuple):
    terms: dict[str, np.ndarray]
    right: np.ndarray
    weight: np.ndarray


def rows_of(cases: list[Case], weight: float) -> Rows:
    """Each placing. One that lies on a statement but takes other notes is left out: it is neither right nor wrong."""
    searched, terms, right, clear = Searched([case.lines for case in cases]), [], [], []
    places, figures = [], []
    for paths, measured in searched.measured():
        terms.append(measured.terms)
        for cue, found in searched.listed(paths, measured.speed, measured.speed):
            case = cases[cue]
            line = case.lines[found.line]
            span = found.start, found.stop + line.durations[found.theirs[-1]] * bool(case.given)
            best = max((overlap(span, other) for other in case.spans), default=0)
            notes = (sum((line.onsets[at], line.pitches[at]) in case.marked for at in found.theirs)) / len(
                found.theirs
            )
            places.append((cue, found.start))
            figures.append((cue, found.ours, intervals(line.pitches[found.theirs[0] : found.theirs[-1] + 1])))
            right.append(best >= 0.6 and notes >= 0.7)
            clear.append(right[-1] or best < 0.5)
    columns = {name: np.concatenate([some[name] for some in terms]).astype(float) for name in terms[0]}
    # One place is tried in many lines, and one figure may recur fifty times. Neither is so much more evidence.
    tried, recurs = Counter(places), Counter(figures)
    worth = [
        weight / tried[place] / recurs[figure] ** 0.5 for place, figure in zip(places, figures, strict=True)
    ]
    return Rows(columns, np.array(right), np.array(clear) * worth)


def logistic(samples: list[Rows]) -> dict[str, float]:
    names = list(samples[0].terms)
    x = np.concatenate([np.column_stack([rows.terms[name] for name in names]) for rows in samples])
    right, weight = (np.concatenate([rows[column] for rows in samples]) for column in (1, 2))
    fitted = np.zeros(len(names))
    for _ in range(14):
        chance = 1 / (1 + np.exp(-x @ fitted))
        curve = (x.T * (weight * chance * (1 - chance))) @ x + _RIDGE * np.eye(len(names))
        fitted += np.linalg.solve(curve, x.T @ (weight * (right - chance)) - _RIDGE * fitted)
    fitted[names.index("constant")] += _LENIENCE
    return dict(zip(names, fitted.tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    plants = [case for kind in KINDS for case in planted(data, kind, 80, tuning=True)]
    sets = [(sonatas(data, tuning=True), 2.0), (plants, 1.0), (planted(data, None, 500, tuning=True), 1.0)]
    timed = logistic([rows_of(cases, weight) for cases, weight in sets])
    untimed = logistic([rows_of([case.without_rhythm() for case in cases], weight) for cases, weight in sets])
    print(_HEADER + "\nWEIGHTS = {")
    for name in timed:
        print(f'    "{name}": ({timed[name]:.2f}, {untimed[name]:.2f}),')
    print("}")


if __name__ == "__main__":
    main()
