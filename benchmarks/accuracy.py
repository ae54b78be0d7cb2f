"""How much altered reuse the gate catches and how often it cries wolf, on material that it was not tuned on.

python -m benchmarks.accuracy DATA
"""

import argparse
import gc
import random
import time
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from music21.search import segment

from benchmarks import generated, plants, tunes
from benchmarks.melody_peers import music21_ratio, run_excess, segments
from benchmarks.plants import WHOLE
from benchmarks.tunes import Tune, as_cell, as_melody
from plangate.match.constants import EXCESS_P999
from plangate.match.search import likeness, shared_passages

Pair = tuple[Tune, Tune]
Row = tuple[str, ...]

PLANTS = {
    "altered 8-note cells": (8, 8, 8),
    "altered 12-note cells": (12, 12, 12),
    "an altered 10-note cell inside a 200-note cue": (10, WHOLE, 10),
    "an altered 16-note passage inside two 200-note cues": (WHOLE, WHOLE, 16),
}
COPIES_OF_A_KIND = 100
CROWD = 1000
# The peers' bars are set to flag this share of a sample of unrelated pairs.
PEER_RATE, PEER_PAIRS = 0.001, 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--no-peers", action="store_true", help="skip the run rule and music21, which are slow"
    )
    arguments = parser.parse_args()
    games, families = tunes.games(arguments.data), tunes.families(arguments.data)
    held_out = tunes.split(games, tuning=False)
    peers = () if arguments.no_peers else (run_excess, music21_ratio)
    names = ("run rule", "music21")[: len(peers)]
    table(("caught", "plangate", "without rhythm", *names), recall_rows(held_out, peers))
    table(("caught, by kind of change", "8 notes", "12 notes", "10 in 200", "16 in 200"), kind_rows(held_out))
    table(("caught, among Irish dance tunes", "literal", "altered"), idiom_rows())
    table(
        ("errors on unrelated pairs", "8 notes", "16 notes", "whole cues", "with 8-note cells"),
        alarm_rows(games, held_out),
    )
    table(
        ("tune families: MAP; recall at 0.1% false pairs", "plangate", *names), family_rows(families, peers)
    )
    table(("whole 200-note cues", "pairs a second"), speed_rows(games))
    table((f"{CROWD:,} cues with one head cell", "seconds"), crowd_rows())


def table(headings: Row, rows: Iterator[Row]) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def cue(tune: Tune, size: int) -> list[Tune]:
    return as_melody(tune) if size == WHOLE else as_cell(tune)


def errors(cues: list[list[Tune]]) -> set[tuple[int, int]]:
    return {
        pair for pair, found in shared_passages(cues).items() if any(one.form == "prime" for one in found)
    }


def copies(games: list[Tune], sizes: tuple[int, int, int], kinds: tuple[str, ...]) -> list[Pair]:
    draws = {kind: random.Random(f"{kind} {sizes}") for kind in kinds}
    return [plants.trial(games, sizes, kind, draws[kind]) for kind in kinds for _ in range(COPIES_OF_A_KIND)]


def caught(pairs: list[Pair], sizes: tuple[int, ...]) -> str:
    return f"{np.mean([bool(errors([cue(a, sizes[0]), cue(b, sizes[1])])) for a, b in pairs]):.1%}"


def recall_rows(games: list[Tune], peers: tuple[Callable[[Tune, Tune], float], ...]) -> Iterator[Row]:
    strangers = random.Random(0).sample(
        [(a, b) for a, b in combinations(games, 2) if a.group != b.group], PEER_PAIRS
    )
    for name, sizes in PLANTS.items():
        pairs = copies(games, sizes, plants.ALTERATIONS)
        row = [name, caught(pairs, sizes), caught([(a.untimed(), b.untimed()) for a, b in pairs], sizes)]
        for score in peers:
            bar = EXCESS_P999
            if score is not run_excess or WHOLE in sizes:
                luck = [score(a.cut(0, sizes[0]), b.cut(0, sizes[1])) for a, b in strangers]
                bar = np.quantile(luck, 1 - PEER_RATE, method="lower")
            row.append(f"{np.mean([score(a, b) > bar for a, b in pairs]):.1%}")
        yield tuple(row)


def kind_rows(games: list[Tune]) -> Iterator[Row]:
    for kind in plants.ALTERATIONS + plants.OTHERS:
        yield kind, *(caught(copies(games, sizes, (kind,)), sizes) for sizes in PLANTS.values())


def idiom_rows() -> Iterator[Row]:
    """What the higher bar between two jigs or reels lets through."""
    irish = [tune for tune in irish_tunes() if len(tune.pitches) >= WHOLE / 2]
    for notes in (16, 32):
        sizes = WHOLE, WHOLE, notes
        shares = (caught(copies(irish, sizes, (kind,)), sizes) for kind in ("literal", "mixed"))
        yield f"a {notes}-note passage inside two tunes", *shares


def irish_tunes() -> list[Tune]:
    """Each in a group of its own."""
    books = enumerate(tunes.books(tuning=False))
    return [tune._replace(group=str(at)) for at, tune in books if tunes.kin(tune) == "oneills1850"]


def alarm_rows(games: list[Tune], held_out: list[Tune]) -> Iterator[Row]:
    books = [tune._replace(group=tunes.kin(tune)) for tune in tunes.books(tuning=False)]
    material = {
        "game, held out": held_out,
        "game, held out, without rhythm": [tune.untimed() for tune in held_out],
        "game, both halves": games,
        "folk and chorale, across books": books,
        "Irish dance tunes, among themselves": irish_tunes(),
        **{f"generated: {kind}": generated.generated(kind, 150, WHOLE, seed=1) for kind in generated.KINDS},
    }
    for name, some in material.items():
        unrelated = {(a, b) for a, b in combinations(range(len(some)), 2) if some[a].group != some[b].group}
        projects = [[cue(tune.cut(0, size), size) for tune in some] for size in (8, 16, WHOLE)]
        projects.append([[tune.cut(0, 8), tune.cut(0, WHOLE)] for tune in some])
        counts = [len(errors(cues) & unrelated) for cues in projects]
        yield f"{name} ({len(unrelated):,} pairs)", *(f"{count / len(unrelated):.3%}" for count in counts)


def family_rows(families: list[Tune], peers: tuple[Callable[[Tune, Tune], float], ...]) -> Iterator[Row]:
    pairs = list(combinations(range(len(families)), 2))
    columns = [likeness([as_melody(tune) for tune in families], pairs)]
    columns += [[score(families[a], families[b]) for a, b in pairs] for score in peers]
    held_out = {tune.group for tune in tunes.split(families, tuning=False)}
    for name, groups in (("held-out families as queries", held_out), ("all families", None)):
        asked = np.array([groups is None or tune.group in groups for tune in families])
        yield name, *(ranking(families, np.maximum(scores, -99), asked) for scores in columns)


def ranking(families: list[Tune], scores: np.ndarray, asked: np.ndarray) -> str:
    """Each asked tune ranks all the others."""
    a, b = np.triu_indices(len(families), 1)
    family = np.array([tune.group for tune in families])
    matrix = np.full((len(families),) * 2, -np.inf)
    matrix[a, b] = matrix[b, a] = scores
    right = family[np.argsort(-matrix, axis=1, kind="stable")[:, :-1]] == family[:, None]
    precision = (right.cumsum(axis=1) / np.arange(1, len(families)) * right).sum(axis=1) / right.sum(axis=1)
    related, counted = family[a] == family[b], asked[a] | asked[b]
    recall = np.mean(scores[related & counted] > np.quantile(scores[~related & counted], 0.999))
    return f"{precision[asked].mean():.3f}; {recall:.3f}"


def speed_rows(games: list[Tune]) -> Iterator[Row]:
    cues = [tune.cut(0, WHOLE) for tune in games if len(tune.pitches) >= WHOLE]
    index = {str(number): segments(tune) for number, tune in enumerate(cues[:40])}
    ours = pairs_a_second(len(cues), lambda: shared_passages([as_melody(tune) for tune in cues]))
    theirs = pairs_a_second(len(index), lambda: segment.scoreSimilarity(index))
    yield f"plangate, {len(cues)} cues", f"{ours:,.0f} ({ours / theirs:,.0f}x)"
    yield f"music21.search.segment, {len(index)} cues", f"{theirs:,.0f}"


def crowd_rows() -> Iterator[Row]:
    rng, (first, *others) = random.Random(0), generated.generated("steps and skips", CROWD + 1, 60, seed=2)
    cell = first.cut(0, 12)
    crowds = {
        "in many keys and speeds": [as_cell(plants.alter(cell, "literal", rng)) for _ in others],
        "and a melody of their own": [[cell, tune] for tune in others],
        "in a rhythm of their own": [as_cell(plants.alter(cell, "new rhythm", rng)) for _ in others],
        "with two notes changed": [as_cell(plants.alter(cell, "changed", rng)) for _ in others],
        "and a melody of their own that states it": [[cell, plants.plant(tune, cell, 0)] for tune in others],
    }
    # The command line all but turns it off too.
    gc.disable()
    for name, cues in crowds.items():
        started = time.process_time()
        shared_passages(cues)
        yield name, f"{time.process_time() - started:.1f}"


def pairs_a_second(cues: int, work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return cues * (cues - 1) / 2 / (time.process_time() - started)


if __name__ == "__main__":
    main()
