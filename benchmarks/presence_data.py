"""Cues whose hook's statements are known: labelled sonata motifs, and hooks planted in game tunes."""

import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks import plants, tunes
from plangate.draft.head import propose
from plangate.melody import Melody
from plangate.melody.extract import extract
from plangate.melody.sheet import BEAT, Bar, Note, Part, Sheet

Span = tuple[float, float]
KINDS = (
    "literal",
    "ornamented",
    "changed",
    "octave",
    "dropped",
    "mode",
    "scale move",
    "new rhythm",
    "mixed, time not kept",
)
_LEAD_IN = 8
"""Beats added to every onset, since an upbeat's is below zero."""


class Case(NamedTuple):
    name: str
    lines: tuple[Melody, ...]
    """The hook, the melody, then the parts' lines."""
    spans: list[Span]
    """From each statement's first note to the end of its last."""
    given: Span | None = None
    """The statement that the hook was taken from, which earns nothing."""
    marked: frozenset[tuple[float, int]] = frozenset()
    """The onset and pitch of each note of a statement. Only fitting sees them."""

    def without_rhythm(self) -> "Case":
        return self._replace(lines=(Melody(self.lines[0].pitches), *self.lines[1:]))


def overlap(one: Span, other: Span) -> float:
    """The time that both cover, as a share of the time that either does."""
    return (min(one[1], other[1]) - max(one[0], other[0])) / (
        max(one[1], other[1]) - min(one[0], other[0]) or 1
    )


def sonatas(data: Path, *, tuning: bool) -> list[Case]:
    """Every motif of every other movement."""
    with gzip.open(data / "motif-returns.jsonl.gz", "rt") as rows:
        movements = sorted(map(json.loads, rows), key=lambda movement: movement["id"])
    return [case for movement in movements[not tuning :: 2] for case in _motifs(movement)]


def _motifs(movement: dict) -> Iterator[Case]:
    notes = [
        (_ticks(onset + _LEAD_IN), pitch, _ticks(held), *rest)
        for onset, pitch, held, *rest in movement["notes"]
    ]
    # The lines come from the bare notes and their staves, as they would from a piano score.
    bare = sorted(Note(onset, held, pitch, staff=staff + 1) for onset, pitch, held, staff, _ in notes if held)
    bars = [Bar(start, number) for number, start in enumerate(range(0, bare[-1].onset + 1, 4 * BEAT), 1)]
    score = extract(Sheet([Part("Piano", bare)], bars))
    spans = defaultdict(set)
    for motif, start, end in movement["statements"]:
        spans[motif].add((_ticks(start + _LEAD_IN) / BEAT, _ticks(end + _LEAD_IN) / BEAT))
    for motif, own in sorted(spans.items()):
        marked = [
            (onset / BEAT, pitch, held / BEAT)
            for onset, pitch, held, _, name in notes
            if name == motif and held
        ]
        # One movement's statements are labelled but not its notes, so its hooks are read off the melody.
        source = marked or list(
            zip(score.melody.onsets, score.melody.pitches, score.melody.durations, strict=True)
        )
        stated = [_within(source, span) for span in sorted(own)]
        played = [
            (line.onsets[0], line.onsets[-1] + line.durations[-1]) if line else span
            for line, span in zip(stated, sorted(own), strict=True)
        ]
        name = f"{movement['id']} {motif}"
        yield Case(
            name,
            (stated[0] or Melody(()), score.melody, *score.parts),
            sorted(set(played)),
            played[0],
            frozenset(note[:2] for note in source),
        )


def _ticks(beats: float) -> int:
    return round(beats * 48) * (BEAT // 48)


def _within(notes: Sequence[tuple[float, int, float]], span: Span) -> Melody | None:
    """The highest note at each onset."""
    tops = {note[0]: note for note in sorted(note for note in notes if span[0] <= note[0] < span[1])}
    if not tops:
        return None
    onsets, pitches, held = zip(*tops.values(), strict=True)
    return Melody(pitches, onsets, (*map(min, held, _gaps(onsets)), held[-1]))


def _gaps(onsets: Sequence[float]) -> list[float]:
    return [after - before for before, after in pairwise(onsets)]


def legato(tune: tunes.Tune) -> Melody:
    return Melody(tune.pitches, tune.onsets, (*_gaps(tune.onsets), 1.0))


def planted(data: Path, kind: str | None, size: int, *, tuning: bool) -> list[Case]:
    """A game tune's hook, altered and planted once in 200 notes of another series. With no `kind`, not planted."""
    games, rng = tunes.split(tunes.games(data), tuning=tuning), random.Random(f"{kind} {tuning}")
    hosts, cases = [tune for tune in games if len(tune.pitches) >= plants.WHOLE], []
    while len(cases) < size:
        source, host = rng.choice(games).cut(0, plants.WHOLE), rng.choice(hosts).cut(0, plants.WHOLE)
        if tunes.kin(source) == tunes.kin(host) or not (phrase := propose(legato(source))):
            continue
        hook, spans, marked = source.cut(phrase.start, len(phrase)), [], frozenset()
        if kind:
            copy = (
                plants.alter(_ornamented(hook, rng), "literal", rng)
                if kind == "ornamented"
                else plants.alter(hook, kind, rng)
            )
            at = rng.randrange(plants.WHOLE - len(copy.pitches) - 1)
            host = plants.plant(host, copy, at)
            spans = [(host.onsets[at], host.onsets[at + len(copy.pitches) - 1])]
            marked = frozenset(zip(host.onsets, host.pitches, strict=True))
        cases.append(Case(kind or "absent", (legato(hook), legato(host)), spans, None, marked))
    return cases


def _ornamented(hook: tunes.Tune, rng: random.Random) -> tunes.Tune:
    """A passing or neighbour note in a third of its steps, or in two thirds, or in all."""
    notes, steps = list(zip(hook.onsets, hook.pitches, strict=True)), len(hook.pitches) - 1
    for at in rng.sample(range(steps), round(steps * rng.choice((1, 1, 2, 3)) / 3)):
        (start, here), (stop, there) = notes[at : at + 2]
        notes.append(
            ((start + stop) / 2, (here + there) // 2 if abs(here - there) > 2 else max(here, there) + 2)
        )
    onsets, pitches = zip(*sorted(notes), strict=True)
    return hook._replace(pitches=pitches, onsets=onsets)
