"""Real melodies for the matching benchmarks, split into those that we tune on and those that we report on."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs

BOOKS = platformdirs.user_cache_path("plangate-benchmarks") / "books.json"
# How many tunes are drawn from each of the folk books in music21's corpus.
FOLK_BOOKS = {"essenFolksong": 900, "oneills1850": 250, "ryansMammoth": 150}
# The game data files these under series of their own, though they share tunes.
ONE_SERIES = {"super": "mario", "yoshi": "mario", "luigi": "mario", "earth": "mother", "punch": "miket"}
# Two books of Irish dance music, with many tunes in common.
ONE_SERIES["ryansMammoth"] = "oneills1850"


class Tune(NamedTuple):
    pitches: tuple[int, ...]
    onsets: tuple[float, ...] = ()
    group: str = ""
    """Tunes of different groups are unrelated: a game series, a tune family or a book."""
    title: str = ""
    album: str = ""

    def cut(self, start: int, notes: int) -> "Tune":
        stop = start + notes
        return self._replace(pitches=self.pitches[start:stop], onsets=self.onsets[start:stop])

    def untimed(self) -> "Tune":
        return self._replace(onsets=())


NO_LINE = Tune(())


def as_cell(tune: Tune) -> list[Tune]:
    return [tune, NO_LINE]


def as_melody(tune: Tune) -> list[Tune]:
    return [NO_LINE, tune]


def games(data: Path) -> list[Tune]:
    return _read(data / "game-melodies.jsonl.gz", "series")


def families(data: Path) -> list[Tune]:
    return _read(data / "tune-families.jsonl.gz", "family")


def split(tunes: list[Tune], *, tuning: bool) -> list[Tune]:
    """Halve by group, so that no tune has a relative in the other half."""
    sizes: dict[str, int] = {}
    for tune in tunes:
        sizes[kin(tune)] = sizes.get(kin(tune), 0) + 1
    halves: tuple[list[str], list[str]] = ([], [])
    for group in sorted(sizes, key=lambda name: (-sizes[name], zlib.crc32(name.encode()))):
        min(halves, key=lambda half: sum(sizes[name] for name in half)).append(group)
    return [tune for tune in tunes if kin(tune) in halves[tuning]]


def kin(tune: Tune) -> str:
    return ONE_SERIES.get(tune.group, tune.group)


def _read(path: Path, group: str) -> list[Tune]:
    with gzip.open(path, "rt") as rows:
        return [
            Tune(tuple(r["pitches"]), tuple(r["onsets"]), r[group], r.get("title", ""), r.get("album", ""))
            for r in map(json.loads, rows)
        ]


def books(*, tuning: bool) -> list[Tune]:
    """Half of some folk tunes and chorale sopranos from music21's corpus, mixed. Parsing is slow, so they are kept."""
    if not BOOKS.exists():
        BOOKS.parent.mkdir(parents=True, exist_ok=True)
        BOOKS.write_text(json.dumps(list(_parse_books())))
    rows = json.loads(BOOKS.read_text())[tuning::2]
    return [Tune(tuple(row[0]), tuple(row[1]), row[2]) for row in random.Random(0).sample(rows, len(rows))]


def _parse_books() -> Iterator[Tune]:
    import music21

    root = Path(music21.__file__).parent / "corpus"
    for book, wanted in FOLK_BOOKS.items():
        files = [f for f in sorted((root / book).glob("*.abc")) if not f.name.startswith(("test", "variant"))]
        texts = [tune for f in files for tune in f"\n{f.read_text(errors='replace')}".split("\nX:")[1:]]
        for text in random.Random(0).sample(texts, wanted):
            yield _top_line(music21.converter.parseData(f"X:{text}", format="abc"), book)
    for path in sorted((root / "bach").glob("bwv*.mxl"))[::3]:
        yield _top_line(music21.converter.parse(path, forceSource=True), "bach")


def _top_line(score, book: str) -> Tune:
    part = score.parts[0] if score.hasPartLikeStreams() else score
    struck = {
        float(note.offset): max(pitch.midi for pitch in note.pitches)
        for note in part.flatten().notes
        if note.pitches and note.quarterLength > 0 and (note.tie is None or note.tie.type == "start")
    }
    return Tune(tuple(struck.values()), tuple(struck), book)
