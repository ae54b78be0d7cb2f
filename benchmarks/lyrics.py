"""Lyric clearance on real hymns: planted lines found, clean songs flagged, and cost against catalogue size.

    python -m benchmarks.lyrics DATA [--split tune] [--paraphrases] [--scale]

Hymns are split in two by a hash of the title. Each is screened as it stands, and again with a line of another
hymn of its split planted in it. Tuning never sees a test hymn, which is screened against all the others.
Some hymns truly quote others: a clean one shares no whole line of five words or more with a reference.
A wholly clean one also shares no line that would pass for a plant: six words or more, at most two changed.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plangate.lyrics import Catalogue, LyricHit, Lyrics, Paraphraser, find, load_model, parse_lyrics
from plangate.lyrics.model import SentenceModel
from plangate.lyrics.words import keys_of

PARAPHRASES = Path(__file__).with_name("lyrics_paraphrases.tsv")
SHORTEST_PLANT = 6
SHORTEST_QUOTATION = 5
PLANTS_OF_A_KIND = 4
KINDS = ("exact", "restyled", "one word changed", "two words changed")


class Hymn(NamedTuple):
    title: str
    lines: Sequence[str]

    @property
    def split(self) -> str:
        return "tune" if int(digest(self.title), 16) % 2 else "test"

    def lyrics(self, planted: Sequence[str] = ()) -> Lyrics:
        middle = len(self.lines) // 2
        lines = [*self.lines[:middle], *planted, *self.lines[middle:]]
        return parse_lyrics("\n".join(lines), Path(self.title))


class Plant(NamedTuple):
    kind: str
    source: Hymn
    text: str
    length: int = 0  # Of the source's line, in words.


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def read_hymns(data: Path) -> list[Hymn]:
    with gzip.open(data / "hymn-lyrics.jsonl.gz", "rt", encoding="utf-8") as file:
        return [Hymn(row["title"], row["lines"]) for row in map(json.loads, file)]


def alter(line: str, kind: str, stock: Sequence[str], rng: random.Random) -> str:
    words = line.split()
    if kind == "restyled":
        words = ["".join(char for char in word.upper() if char.isalnum() or char == "-") for word in words]
        words[rng.randrange(len(words) - 1)] += "\n"
    for place in rng.sample(range(len(words)), max(KINDS.index(kind) - 1, 0)):
        other = rng.choice([word for word in rng.sample(stock, 9) if word.lower() != words[place].lower()])
        words[place] = rng.choices([other, "", f"{words[place]} {other}"], weights=[8, 1, 1])[0]
    return " ".join(words)


def plants(host: Hymn, hymns: Sequence[Hymn]) -> Iterator[Plant]:
    rng = random.Random(host.title)
    lines = [(hymn, line) for hymn in hymns if hymn != host for line in hymn.lines]
    stock = [word for _, line in lines for word in line.split() if word.isalpha()]
    long_lines = [(hymn, line) for hymn, line in lines if len(line.split()) >= SHORTEST_PLANT]
    for kind in KINDS:
        for source, line in rng.sample(long_lines, PLANTS_OF_A_KIND):
            yield Plant(kind, source, alter(line, kind, stock, rng), len(line.split()))


def paraphrase_plants(hymns: Sequence[Hymn]) -> list[Plant]:
    sources = {digest(hymn.title): hymn for hymn in hymns}
    rows = (row.split("\t") for row in PARAPHRASES.read_text("utf-8").splitlines() if not row.startswith("#"))
    return [
        Plant("verses" if " / " in text else "single lines", sources[name], text.replace(" / ", "\n"))
        for name, _, text in rows
        if name in sources
    ]


def quoting(hymns: Sequence[Hymn], shortest: int, changes: int) -> set[str]:
    """The titles on both sides of each line that stands in another hymn but for `changes` words.

    Found by edit distance to every stretch of every hymn, so that it owes nothing to the search under test.
    """
    songs = [keys_of(hymn.lyrics().text) + [""] * (changes + 1) for hymn in hymns]
    vocabulary, text = np.unique(np.concatenate(songs), return_inverse=True)
    owners = np.repeat(np.arange(len(songs)), list(map(len, songs)))
    places = np.arange(len(text) + 1)
    titles = set()
    for number, hymn in enumerate(hymns):
        for keys in map(keys_of, hymn.lyrics().text.split("\n")):
            if len(keys) >= shortest:
                costs = np.zeros_like(places)
                for word in vocabulary.searchsorted(keys):
                    costs = np.append(costs[0] + 1, np.minimum(costs[1:] + 1, costs[:-1] + (text != word)))
                    costs = np.minimum.accumulate(costs - places) + places
                if others := set(owners[costs[1:] <= changes].tolist()) - {number}:
                    titles |= {hymns[other].title for other in (number, *others)}
    return titles


def is_found(plant: Plant, host: Hymn, catalogue: Catalogue, paraphraser: Paraphraser | None = None) -> bool:
    first = len(host.lines) // 2 + 1
    last = first + plant.text.count("\n")
    return any(
        hit.reference == Path(plant.source.title) and hit.span.line <= last and hit.span.end_line >= first
        for hit in find(host.lyrics([plant.text]), catalogue, paraphraser)
    )


def flags(hits: Sequence[LyricHit], songs: str) -> Iterator[tuple[str, bool]]:
    yield f"{songs} flagged", bool(hits)
    yield f"{songs} flagged, high confidence", any(hit.confidence == "high" for hit in hits)
    yield f"{songs} flagged, as paraphrase", any(hit.kind == "paraphrase" for hit in hits)


def accuracy(hymns: Sequence[Hymn], split: str, model: SentenceModel | None) -> None:
    hosts = [hymn for hymn in hymns if hymn.split == split]
    searched = hymns if split == "test" else hosts
    references = [hymn.lyrics() for hymn in searched]
    unclean = quoting(searched, SHORTEST_QUOTATION, changes=0)
    near = quoting(searched, SHORTEST_PLANT, changes=2)
    reworded = paraphrase_plants(hosts) if model else []
    passed: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for number, host in enumerate(hosts):
        catalogue = Catalogue(lyrics for lyrics in references if lyrics.path != Path(host.title))
        paraphraser = Paraphraser(catalogue, model) if model else None
        hits = find(host.lyrics(), catalogue, paraphraser)
        outcomes = list(flags(hits, "all hymns"))
        if host.title not in unclean:
            outcomes += flags(hits, "clean hymns")
            outcomes += flags(hits, "wholly clean hymns") if host.title not in near else []
            for hit in hits:
                print(
                    f"{hit.kind}, {hit.confidence}, {hit.score}: {hit.span.text} | {hit.reference_span.text}"
                )
        for plant in plants(host, hosts):
            found = is_found(plant, host, catalogue)
            length = "longer lines" if plant.length > SHORTEST_PLANT else "lines of six words"
            outcomes += [
                (f"plants found{group}", found) for group in ("", f", {plant.kind}", f" in {length}")
            ]
        for plant in reworded:
            if hosts.index(plant.source) == (number + 1) % len(hosts):
                found = is_found(plant, host, catalogue, paraphraser)
                outcomes += [("paraphrases found", found), (f"paraphrases found, {plant.kind}", found)]
        tried.update(name for name, _ in outcomes)
        passed.update(name for name, outcome in outcomes if outcome)
    print(f"\n{split} split, {len(references) - 1} references")
    for name, count in sorted(tried.items()):
        print(f"{name:46}{passed[name]:5} of {count:<5}{passed[name] / count:7.1%}")


def babble(hymns: Sequence[Hymn], count: int) -> Iterator[Lyrics]:
    """Songs in which each word follows the last as it does somewhere in the hymns."""
    rng = random.Random(0)
    words = [word for hymn in hymns for line in hymn.lines for word in line.split()]
    followers: dict[str, list[str]] = {}
    for word, following in zip(words, [*words[1:], words[0]], strict=True):
        followers.setdefault(word, []).append(following)
    for number in range(count):
        word = rng.choice(words)
        lines = (" ".join([word := rng.choice(followers[word]) for _ in range(7)]) for _ in range(28))
        yield parse_lyrics("\n".join(lines), Path(f"{number}.txt"))


def scale(hymns: Sequence[Hymn]) -> None:
    songs = [hymn.lyrics() for hymn in hymns if hymn.split == "test"][:40]
    print("references  index (s)  from cache (s)  one song (ms)")
    for count in (100, 1_000, 10_000):
        references = list(babble([hymn for hymn in hymns if hymn.split == "tune"], count))
        start = time.process_time()
        Catalogue(references)
        built = time.process_time()
        catalogue = Catalogue(references)
        loaded = time.process_time()
        for song in songs:
            find(song, catalogue)
        each = (time.process_time() - loaded) / len(songs)
        print(f"{count:10,}{built - start:11.2f}{loaded - built:16.3f}{each * 1000:15.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds hymn-lyrics.jsonl.gz")
    parser.add_argument("--split", choices=["tune", "test"], default="test")
    parser.add_argument("--paraphrases", action="store_true", help="use the sentence model too")
    parser.add_argument("--scale", action="store_true", help="measure CPU time instead of accuracy")
    options = parser.parse_args()
    hymns = read_hymns(options.data)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLANGATE_CACHE_DIR"] = folder
        if options.scale:
            scale(hymns)
        else:
            accuracy(hymns, options.split, load_model() if options.paraphrases else None)


if __name__ == "__main__":
    main()
