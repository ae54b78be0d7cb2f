"""Fit the weights and bars for screening against a catalogue, on the tuning split, and write them.

Run it again whenever the engine's terms change: python -m benchmarks.clearance_fit DATA
"""

import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import plants
from benchmarks.clearance_material import Material, material, planted
from benchmarks.tunes import Tune, kin
from plangate.match import frozen
from plangate.match.arrays import opens, places
from plangate.match.catalogue import screen
from plangate.match.catalogue import weights as screen_weights
from plangate.match.catalogue.follow import follow
from plangate.match.catalogue.shelf import Shelf, shelve
from plangate.match.surprise import BIT
from plangate.match.terms import Reading
from plangate.match.walk import Paths
from plangate.match.weigh import POINT, WEIGHT, best_spans, tally_of

KINDS = (*plants.ALTERATIONS, "literal", "mixed, time not kept", "mode and mixed", "rough")
PATHS_KEPT = 24
PULL, WIDTH = 10.0, 15
# Every plant has edits, so a free fit would count one as evidence.
EDITS = ("split", "changed by an octave", "edit on edit", "edit out of time", "still out of time")
HEADER = '''"""What each term weighs against a catalogue. `python -m benchmarks.clearance_fit DATA` writes this file.

Sources: 10,000 folk tunes from music21's corpus (Essen, O'Neill, Ryan, Aird), and 205 game melodies from VGMIDI
(Ferreira and Whitehead).
"""

# fmt: off
'''


class Batch(NamedTuple):
    paths: Paths
    reading: Reading
    cue: np.ndarray
    allowance: np.ndarray


class Trial(NamedTuple):
    """Some cues' likeliest paths: into their sources if they are planted, else into unrelated tunes."""

    batches: list[Batch]
    cues: int
    planted: bool
    count: float

    def best(self, weights: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
        """For each cue that has a path: its best passage's amount of each term, and the allowance for its size."""
        amounts, allowances = [], []
        for paths, reading, cue, allowance in self.batches:
            score, span = best_spans(paths, tally_of(reading, weights))
            rows = np.lexsort((-score, cue))
            rows = rows[opens(cue[rows])]
            first, last = span.first[rows], span.last[rows]
            found = {name: term[first] for name, term in reading.opening.items()}
            found |= {name: term[last] for name, term in reading.closing.items()}
            for name, term in (reading.pitch | reading.rhythm).items():
                found[name] = (total := np.cumsum(term))[last] - total[first]
            amounts.append(np.array([found[name] for name in weights]).T / BIT)
            allowances.append(allowance[rows])
        return np.vstack(amounts), np.concatenate(allowances)


def trial(shelf: Shelf, cues: list[Tune], allowed: np.ndarray, start: dict[str, int]) -> list[Batch]:
    """`allowed` says, by cue and tune, which paths count."""
    found = []
    for at in range(0, len(cues), 50):
        followed = follow(shelf, cues[at : at + 50])
        score = best_spans(followed.paths, tally_of(screen.reading_of(followed), start))[0]
        rows = np.lexsort((-score, followed.asked))
        rows = rows[allowed[followed.asked[rows] + at, followed.line[rows]] & (score[rows] > 0)]
        rows = rows[places(opens(followed.asked[rows])) < PATHS_KEPT]
        followed = followed._replace(paths=followed.paths.pick(rows), asked=followed.asked[rows])
        allowance = screen.allowance(followed.notes.size[followed.asked], shelf.places)
        found.append(Batch(followed.paths, screen.reading_of(followed), followed.asked, allowance))
    return found


def trials(tuning: Material, start: dict[str, int], *, timed: bool) -> list[Trial]:
    """The first is the clean whole cues against the large catalogue, which set the bar."""
    games, found = tuning.games, []
    whole = [
        cut for tune in games for at in range(0, 2000, 200) if len((cut := tune.cut(at, 200)).pitches) > 40
    ]
    cells = [cut for tune in games for at in range(0, 96, 24) if len((cut := tune.cut(at, 16)).pitches) == 16]
    for tunes, sources, size, count in (
        (tuning.catalogue, tuning.sources, 1800, 8),
        (games, range(len(games)), 500, 2),
    ):
        shelf, series = shelve(tunes), np.array([kin(tune) for tune in tunes])

        def add(cues: list[Tune], allowed: np.ndarray, count: float, shelf: Shelf = shelf) -> None:
            lines = cues if timed else [cue.untimed() for cue in cues]
            found.append(Trial(trial(shelf, lines, allowed, start), len(cues), count == 1, count))

        for cues in (whole, cells):
            add(cues, np.array([kin(cue) for cue in cues])[:, None] != series, count)
        for hosts, number in ((whole, size), ([], size // 3)):
            copies, origins, _ = zip(*planted(tunes, sources, hosts, number, KINDS), strict=True)
            add(list(copies), np.array(origins)[:, None] == np.arange(len(tunes)), 1)
    return found


def fit(tuning: Material, *, timed: bool) -> tuple[dict[str, int], tuple[float, float]]:
    """Logistic regression, drawn back to the engine's weights. Each round picks the best passages anew."""
    weights = dict(frozen.WITH_RHYTHM if timed else frozen.WITHOUT_RHYTHM)
    terms = screen.reading_of(follow(shelve(tuning.games[:1]), tuning.games[:1]))
    weights |= {name: 0 for name in terms.pitch | (terms.rhythm if timed else {}) if name not in weights}
    every = trials(tuning, weights, timed=timed)
    points = prior = np.array(list(weights.values())) / WEIGHT
    bounds = [(None, 0 if name in EDITS else None) for name in weights]
    for _ in range(6):
        base, rows = _bar(every[0], weights)[0], []
        for one in every:
            amounts, allowance = one.best(weights)
            near = np.abs(amounts @ points - allowance - base) < WIDTH
            rows.append(np.c_[amounts, allowance, np.tile([one.planted, one.count], (len(amounts), 1))][near])
        fitted = minimize(
            _loss, [*points, base], (np.vstack(rows), prior), jac=True, bounds=[*bounds, (0, None)]
        )
        points = (points + 2 * fitted.x[:-1]) / 3
        weights = dict(zip(weights, np.rint(points * WEIGHT).astype(int).tolist(), strict=True))
    bar = _bar(every[0], weights)
    print(bar, [round(float((_scores(one, weights) > bar[0]).sum() / one.cues), 3) for one in every])
    return weights, bar


def _loss(guess: np.ndarray, rows: np.ndarray, prior: np.ndarray) -> tuple[float, np.ndarray]:
    """A point is half a unit of log odds."""
    amounts, (allowance, label, count) = rows[:, :-3], rows[:, -3:].T
    odds, stray = (amounts @ guess[:-1] - allowance - guess[-1]) / 2, guess[:-1] - prior
    slope = count * (expit(odds) - label) / 2
    loss = count @ (np.logaddexp(0, odds) - label * odds) + PULL * stray @ stray / 2
    return loss, np.append(slope @ amounts + PULL * stray, -slope.sum())


def _scores(one: Trial, weights: dict[str, int]) -> np.ndarray:
    amounts, allowance = one.best(weights)
    return amounts @ list(weights.values()) * BIT / POINT - allowance


def _bar(clean: Trial, weights: dict[str, int]) -> tuple[float, float]:
    """The score at the shipped rarity and the points that halve the chance, by a line through the top eighth."""
    top = np.sort(_scores(clean, weights))[::-1][1 : clean.cues // 8]
    lead = np.log2(clean.cues / (np.arange(len(top)) + 1.5) / screen.RARITY)
    halving, base = np.polyfit(lead, top, 1)
    return round(float(base), 2), round(float(halving), 2)


def main(data: Path) -> None:
    tuning, text, bars = material(data, tuning=True), HEADER, []
    for name, timed in (("WITHOUT_RHYTHM", False), ("WITH_RHYTHM", True)):
        weights, bar = fit(tuning, timed=timed)
        bars.append(bar)
        entries = ", ".join(f"{term!r}: {weight}".replace(" ", "~") for term, weight in weights.items())
        lines = textwrap.indent(textwrap.fill(entries, 100).replace("~", " "), "    ")
        text += f"\n{name} = {{\n{lines}\n}}\n"
    text += (
        "\n# Without rhythm and with: the bar at full size, and the further points that halve the chance.\n"
    )
    Path(screen_weights.__file__).write_text(text + f"BARS = {tuple(bars)}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
