"""Read a score file. The readers, and the libraries behind them, are imported only on a cache miss."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from plangate import cache
from plangate.errors import UnreadableError
from plangate.files import MIB, read_bytes
from plangate.melody.types import Melody, Score
from plangate.wording import listed

if TYPE_CHECKING:
    from plangate.melody.abc_book import TuneText
    from plangate.melody.sheet import Sheet


class _Format(NamedTuple):
    module: str
    limit: int


_MIDI, _XML = _Format("midi", 16 * MIB), _Format("musicxml", 64 * MIB)
_ABC = _Format("abc_book", 32 * MIB)
_FORMATS = {
    ".mid": _MIDI,
    ".midi": _MIDI,
    ".kar": _MIDI,
    ".musicxml": _XML,
    ".xml": _XML,
    ".mxl": _XML,
    ".abc": _ABC,
    ".krn": _Format("kern", 16 * MIB),
}
SUFFIXES = tuple(_FORMATS)
UNEXPORTED = (".mscz", ".mscx", ".sib", ".mus", ".musx", ".dorico", ".ly", ".mei", ".gp", ".gp5")
"""Scores that plangate can't read until they are exported."""
_MAX_BOOK_NOTES = 5_000_000


class Tune(NamedTuple):
    """One tune of a file, with its score or the reason why it has none."""

    number: int | None
    """What `tune` takes to choose it; None when it is the file's only one."""
    title: str
    score: Score | None
    error: str | None = None


def read_score(
    path: Path, *, part: str | int | None = None, bars: tuple[int, int] | None = None, tune: int | None = None
) -> Score:
    """The melody and the parts of a score, or an UnreadableError whose `key` names the argument at fault."""
    kind, data = _load(path)
    name = cache.key("melody", kind.module, data, repr((part, bars, tune)))
    if (kept := cache.load(name)) is not None:
        return _score(json.loads(kept))
    from plangate.melody.extract import extract

    score = extract(_sheet(kind, data, tune), part, bars)
    cache.store(name, _dump(_plain(score)))
    return score


def read_tunes(path: Path) -> list[Tune]:
    """Every tune of a file. A fault, in one tune or in the whole file, is returned and not raised."""
    try:
        if _FORMATS.get(path.suffix.lower()) != _ABC:
            return [Tune(None, "", read_score(path))]
        return _cached_book(_load(path)[1])
    except UnreadableError as error:
        return [Tune(None, "", None, str(error))]


def _cached_book(data: bytes) -> list[Tune]:
    name = cache.key("melody", "book", data)
    if (kept := cache.load(name)) is not None:
        return [Tune(n, title, score and _score(score), error) for n, title, score, error in json.loads(kept)]
    tunes = _read_book(data)
    rows = [(tune.number, tune.title, tune.score and _plain(tune.score), tune.error) for tune in tunes]
    cache.store(name, _dump(rows))
    return tunes


def _load(path: Path) -> tuple[_Format, bytes]:
    kind = _FORMATS.get(path.suffix.lower())
    if kind is None:
        endings = ", ".join(SUFFIXES)
        raise UnreadableError(
            f"its name doesn't end as a score's does ({endings}); export it as MIDI or MusicXML"
        )
    data = read_bytes(path, kind.limit)
    if data.startswith(b"version https://git-lfs"):
        raise UnreadableError("it is a Git LFS pointer, not the score; fetch it with `git lfs pull`")
    if not data:
        raise UnreadableError("the file is empty; export it again")
    return kind, data


def _sheet(kind: _Format, data: bytes, tune: int | None) -> "Sheet":
    import importlib

    reader = importlib.import_module(f"plangate.melody.{kind.module}")
    if tune is not None and kind != _ABC:
        raise UnreadableError("only an ABC book has numbered tunes; remove `tune`", key="tune")
    sheet: Sheet = reader.read(_choose(reader.split(data), tune) if kind == _ABC else data)
    return sheet


def _choose(book: list["TuneText"], number: int | None) -> "TuneText":
    chosen = [tune for tune in book if number in (None, tune.number)]
    if len(chosen) == 1:
        return chosen[0]
    if chosen and number is not None:
        raise UnreadableError(f"{len(chosen)} of its tunes are X:{number}; number them apart", key="tune")
    choices = listed([f"{t.number} ({t.title})" if t.title else str(t.number) for t in book], "or")
    cause = f"it holds {len(book)} tunes" if number is None else f"it has no tune {number}"
    raise UnreadableError(f"{cause}; set `tune` to one of {choices}", key="tune")


def _read_book(data: bytes) -> list[Tune]:
    from plangate.melody import abc_book
    from plangate.melody.extract import extract
    from plangate.melody.sheet import require_at_most

    book, tunes, notes = abc_book.split(data), [], 0
    for text in book:
        number = text.number if len(book) > 1 else None
        try:
            tunes.append(Tune(number, text.title, extract(abc_book.read(text))))
        except UnreadableError as error:
            tunes.append(Tune(number, text.title, None, str(error)))
        notes += len(score.melody.pitches) if (score := tunes[-1].score) else 0
        require_at_most(notes, _MAX_BOOK_NOTES, "notes in a book")
    return tunes


def _plain(score: Score) -> list[Any]:
    """The melody is most often one of the parts, and is then stored as that part's index."""
    melody = score.parts.index(score.melody) if score.melody in score.parts else score.melody
    return [melody, score.parts, score.tempo]


def _dump(plain: list[Any]) -> bytes:
    return json.dumps(plain, separators=(",", ":")).encode()


def _score(plain: list[Any]) -> Score:
    melody, rows, tempo = plain
    parts = tuple(Melody._make(map(tuple, row)) for row in rows)
    return Score(parts[melody] if isinstance(melody, int) else Melody._make(map(tuple, melody)), parts, tempo)
