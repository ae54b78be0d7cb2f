"""Hook presence: how well a hook's statements are found, and how fast.

python -m benchmarks.presence DATA [--tuning]
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import numpy as np

from benchmarks.presence_data import KINDS, Case, Span, overlap, planted, sonatas
from plangate.match.align import Search, align
from plangate.match.motif.statements import Found, Scope, apart, statements
from plangate.match.notes import Notes
from plangate.match.seeds import Meeting

Finder = Callable[[list[Case]], list[list[Found]]]


class Tally(NamedTuple):
    right: int
    found: int
    labelled: int

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.labelled, 1)


def tally(case: Case, found: list[Found]) -> Tally:
    """A statement is found by one whose span shares half of their joint time. The given one counts for neither side."""
    spans: list[Span] = [
        (one.start, one.stop + case.lines[one.line].durations[one.theirs[-1]] * bool(case.given))
        for one in found
    ]
    pairs = [
        (overlap(span, other), span, other)
        for span in spans
        for other in case.spans
        if span[0] < other[1] and other[0] < span[1]
    ]
    matched: dict[Span, Span] = {}
    for share, span, other in sorted(pairs, reverse=True):
        if share >= 0.5 and other not in matched and span not in matched.values():
            matched[other] = span
    given = case.given in matched
    return Tally(len(matched) - given, len(spans) - given, len(case.spans) - bool(case.given))


def by_onset(case: Case, found: list[Found]) -> Tally:
    """Looser: a statement is found by one that starts inside it, or up to a beat early."""
    left = list(case.spans)
    for one in found:
        if inside := [span for span in left if span[0] - 1 <= one.start < span[1]]:
            left.remove(min(inside, key=lambda span: abs(span[0] - one.start)))
    given = case.given not in left
    return Tally(len(case.spans) - len(left) - given, len(found) - given, len(case.spans) - 1)


def summary(tallies: list[Tally]) -> str:
    whole = Tally(*map(sum, zip(*tallies, strict=True)))
    return (
        f"F1 {whole.f1:.3f} (precision {whole.right / max(whole.found, 1):.3f}, "
        f"recall {whole.right / whole.labelled:.3f}; {whole.labelled:,} returns of {len(tallies)} motifs), "
        f"a motif's F1: mean {mean(one.f1 for one in tallies):.3f}, median {median(one.f1 for one in tallies):.3f}"
    )


def ours(scope: Scope) -> Finder:
    return lambda cases: [
        [lines[0] for lines in cue] for cue in statements([case.lines for case in cases], scope)
    ]


def aligner_alone(cases: list[Case]) -> list[list[Found]]:
    """The gate's aligner at its lowest bar, keeping what covers most of the hook."""
    results = []
    for case in cases:
        rank = np.arange(len(case.lines))
        likely = [
            Found(
                b, in_a, in_b, None, case.lines[b].onsets[in_b[0]], case.lines[b].onsets[in_b[-1]], len(in_a)
            )
            for _, b, in_a, in_b, *_ in align(
                Notes(case.lines), Search([Meeting(rank == 0, rank > 0)], rank, 1, turned=False)
            )
            if len(in_a) >= 0.6 * len(case.lines[0].pitches)
        ]
        results.append([lines[0] for lines in apart(likely)])
    return results


def scored(cases: list[Case], finder: Finder) -> list[Tally]:
    return list(map(tally, cases, finder(cases)))


def best_bars(cases: list[Case]) -> list[Tally]:
    """A ceiling, not a result: each motif gets the bar that suits its own labels best."""
    return [
        max(
            (tally(case, [one for one in found if one.odds >= bar]) for bar in np.arange(-3, 5, 0.25)),
            key=lambda t: t.f1,
        )
        for case, found in zip(cases, ours(Scope(odds=-3))(cases), strict=True)
    ]


def labelled(cases: list[Case]) -> None:
    whole = ours(Scope())
    found = whole(cases)
    tallies = list(map(tally, cases, found))
    print("all motifs:", summary(tallies))
    print("  by onset:", summary(list(map(by_onset, cases, found))))
    for name, sizes in {"1-3": range(4), "4-7": range(4, 8), "8 or more": range(8, 999)}.items():
        print(
            f"  of {name} notes:",
            summary([t for t, c in zip(tallies, cases, strict=True) if len(c.lines[0].pitches) in sizes]),
        )
    print("hooks with no rhythm:", summary(scored([case.without_rhythm() for case in cases], whole)))
    print("no transposition search:", summary(scored(cases, ours(Scope(semitones=0)))))
    print("no ratio search:", summary(scored(cases, ours(Scope(ratio=1)))))
    print("no threshold:", summary(scored(cases, ours(Scope(odds=-np.inf)))))
    print("ceiling on the mean, with the best bar for each motif:", summary(best_bars(cases)))
    print("the gate's aligner alone:", summary(scored(cases, aligner_alone)))


def plants(data: Path, *, tuning: bool) -> None:
    print("planted in game tunes, found with rhythm / without:")
    for kind in (*KINDS, None):
        cases = planted(data, kind, 200 if kind else 1000, tuning=tuning)
        both = (scored(some, ours(Scope())) for some in (cases, [case.without_rhythm() for case in cases]))
        shares = (mean(bool(one.right if kind else one.found) for one in tallies) for tallies in both)
        print(f"  {kind or 'not planted'}:", " / ".join(f"{share:.1%}" for share in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="measure on the halves that were tuned on")
    arguments = parser.parse_args()
    labelled(sonatas(arguments.data, tuning=arguments.tuning))
    plants(arguments.data, tuning=arguments.tuning)


if __name__ == "__main__":
    main()
