"""A catalogue of 10,000 real tunes from music21's corpus, with planted and clean cues to screen against it."""

import importlib.util
import random
from collections import defaultdict
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks import plants, tunes
from benchmarks.tunes import Tune, kin
from plangate.melody import abc_book
from plangate.melody.score import read_tunes

BOOKS = ("essenFolksong", "oneills1850", "ryansMammoth", "airdsAirs", "miscFolk")
CATALOGUE, PLANTED = 10_000, 16


class Material(NamedTuple):
    catalogue: list[Tune]
    """Each tune's `album` is its ABC text."""
    sources: range
    """The tunes that this split plants."""
    folk: list[Tune]
    """Tunes of the same books that are not in the catalogue."""
    games: list[Tune]
    arrangement: Path
    """A MIDI file of a whole song in several parts."""


class Plant(NamedTuple):
    cue: Tune
    source: int
    kind: str


def material(data: Path, *, tuning: bool) -> Material:
    """The catalogue is the same for both splits. They share no planted tune, clean tune or game series."""
    root = Path(importlib.util.find_spec("music21").origin).parent / "corpus"
    different: dict[tuple[int, ...], Tune] = {}
    for file in (file for book in BOOKS for file in sorted((root / book).glob("*.abc"))):
        for text, (_, title, score, _) in zip(
            abc_book.split(file.read_bytes()), read_tunes(file), strict=True
        ):
            if score and len(score.melody.pitches) >= PLANTED:
                abc = "\n".join([*text.defaults, *(line for line in text.lines if not line.startswith("X:"))])
                tune = Tune(score.melody.pitches, score.melody.onsets, file.parent.name, title, abc)
                different.setdefault(tuple(b - a for a, b in pairwise(tune.pitches)), tune)
    every = list(different.values())
    random.Random(0).shuffle(every)
    games = tunes.split(tunes.games(data), tuning=tuning)
    song = sorted((data / "arrangements").glob("*.mid"))[tuning]
    return Material(every[:CATALOGUE], range(tuning, CATALOGUE, 2), every[CATALOGUE:][tuning::2], games, song)


def planted(
    catalogue: list[Tune], sources: range, hosts: list[Tune], count: int, kinds: tuple[str, ...]
) -> list[Plant]:
    """Altered passages, each somewhere in a host. With no hosts, each is a line by itself."""
    rng, found = random.Random(count), []
    hosts = [host for host in hosts if len(host.pitches) > 2.5 * PLANTED]
    while len(found) < count:
        source, kind = rng.choice(sources), kinds[len(found) % len(kinds)]
        if passage := plants.passage(catalogue[source], PLANTED, rng):
            cue = plants.alter(passage, kind, rng)
            if hosts:
                host = rng.choice([host for host in hosts if kin(host) != kin(catalogue[source])])
                cue = plants.plant(host, cue, rng.randrange(len(host.pitches) - len(cue.pitches)))
            found.append(Plant(cue, source, kind))
    return found


def pastiches(folk: list[Tune], count: int, notes: int = 64) -> list[Tune]:
    """Tunes in a book's style that are variants of nothing: each note follows two that it follows in the book."""
    rng, after = random.Random(0), defaultdict(list)
    for tune in folk:
        lengths = (round(b - a, 3) for a, b in pairwise(tune.onsets))
        events = [
            (pitch - tune.pitches[-1], length) for pitch, length in zip(tune.pitches, lengths, strict=False)
        ]
        for at in range(2, len(events)):
            after[tune.group, *events[at - 2 : at]].append(events[at])
    starts, found = [key for key, events in after.items() for _ in events], []
    while len(found) < count:
        book, *events = rng.choice(starts)
        while len(events) < notes and (book, *events[-2:]) in after:
            events.append(rng.choice(after[book, *events[-2:]]))
        if len(events) == notes:
            onsets = accumulate((length for _, length in events[:-1]), initial=0.0)
            found.append(Tune(tuple(60 + pitch for pitch, _ in events), tuple(onsets)))
    return found
