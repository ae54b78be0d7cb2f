"""The catalogue's tunes as a search needs them, kept in the cache for as long as its files stay the same."""

import json
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plangate import cache
from plangate.boundary import Boundary
from plangate.clearance.catalogue import Catalogue, Source, Unread
from plangate.clearance.fingerprint import changed_since, fingerprint
from plangate.clearance.tunes import SUFFIXES, Contents, Tune, read_all
from plangate.errors import UnreadableError
from plangate.match.arrays import Ints
from plangate.match.catalogue.screen import different
from plangate.match.catalogue.shelf import Shelf, shelve
from plangate.melody import Melody
from plangate.progress import Progress

_ALIGNED = 8


class Index(NamedTuple):
    shelf: Shelf
    owner: Ints
    role: Ints
    """For each of the shelf's lines: its tune, and its number among that tune's lines."""
    labels: Ints
    label_start: Ints
    """Each tune's name, bars and parts, compressed one by one: only those of a finding are ever wanted."""

    @property
    def tunes(self) -> int:
        return len(self.label_start) - 1

    def tune(self, number: int) -> Tune:
        label = self.labels[self.label_start[number] : self.label_start[number + 1]].tobytes()
        file, x, title, score, places = json.loads(zlib.decompress(label))
        first, stop = self.owner.searchsorted([number, number + 1])
        lines = [Melody(())] * (self.role[stop - 1] + 2)
        for line, (parts, bars) in zip(range(first, stop), places, strict=True):
            pitches, onsets = self.shelf.excerpt(line)
            lines[self.role[line]] = Melody(
                tuple(pitches), tuple(onsets), parts=tuple(parts), bars=tuple(bars)
            )
        return Tune(Source(Path(file), x, title), tuple(lines), None, score and Path(score))


class _Heading(NamedTuple):
    """What a kept index was made from, and how its arrays are laid out."""

    fingerprints: list[str]
    named: list[str]
    unread: list[tuple[str, int | str | None, str, str, int]]
    arrays: list[tuple[str, int]]


def index_of(catalogue: Catalogue, progress: Progress) -> Index:
    paths, place = catalogue.paths(SUFFIXES), "\n".join(map(str, catalogue.roots))
    name = cache.key("clearance", place, *map(cache.key, ("match", "melody", "plan")))
    own = fingerprint(paths, place)

    def fingerprints(named: Sequence[str]) -> list[str]:
        allowed = [path for path in named if _is_allowed(path, catalogue.boundary)]
        return [own, fingerprint(allowed, place + "\nnamed")]

    data = cache.load(name)
    if not data or (heading := _heading(data)).fingerprints != fingerprints(heading.named):
        began, contents = time.time(), read_all(paths, catalogue.boundary, progress)
        made_from = fingerprints(contents.named)
        progress("Indexing the catalogue", 0, 0)
        heading = _heading(data := _packed(contents, made_from))
        # A file that changed while the others were being read would leave the index wrong for good.
        if fingerprint(paths, place) == own and not changed_since(contents.named, began):
            cache.store(name, data)
    index = _unpacked(data, heading)
    catalogue.unread += (
        Unread(Source(Path(file), x, title), why, line) for file, x, title, why, line in heading.unread
    )
    catalogue.searched["melodies"] = index.tunes
    return index


def _is_allowed(path: str, boundary: Boundary) -> bool:
    try:
        boundary.require(Path(path), text=False)
    except UnreadableError:
        return False
    return True


def _packed(contents: Contents, fingerprints: list[str]) -> bytes:
    rows = [(at, *found) for at, tune in enumerate(contents.tunes) for found in different(tune.lines)]
    labels = [_label(tune) for tune in contents.tunes]
    arrays = [
        *shelve([line for *_, line in rows]).arrays,
        *(np.array([row[column] for row in rows], dtype=np.int32) for column in (0, 1)),
        np.frombuffer(b"".join(labels), dtype=np.uint8),
        np.cumsum([0, *map(len, labels)]),
    ]
    unread = [(str(file), x, title, cause, line) for (file, x, title), cause, line in contents.unread]
    heading = _Heading(fingerprints, contents.named, unread, [(one.dtype.str, len(one)) for one in arrays])
    pieces = (json.dumps(heading).encode() + b"\n", *(one.tobytes() for one in arrays))
    return b"".join(piece + bytes(-len(piece) % _ALIGNED) for piece in pieces)


def _label(tune: Tune) -> bytes:
    places = [(tune.lines[role].parts, tune.lines[role].bars) for role, _ in different(tune.lines)]
    return zlib.compress(json.dumps([*tune.source, tune.score, places], default=str).encode())


def _heading(data: bytes) -> _Heading:
    return _Heading._make(json.loads(data[: data.index(b"\n")]))


def _unpacked(data: bytes, heading: _Heading) -> Index:
    """The arrays are views of the data, so a large index is ready as soon as it is read."""
    arrays, at = [], data.index(b"\n") + 1
    for kind, size in heading.arrays:
        at += -at % _ALIGNED
        arrays.append(np.frombuffer(data, kind, size, at))
        at += arrays[-1].nbytes
    *shelf, owner, role, labels, label_start = arrays
    return Index(Shelf.of(shelf), owner, role, labels, label_start)
