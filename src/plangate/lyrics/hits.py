"""What a search returns."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from plangate.lyrics.read import Lyrics
from plangate.lyrics.words import JOINER, Word

Kind = Literal["exact", "near", "paraphrase"]
Confidence = Literal["high", "medium"]


class Span(NamedTuple):
    """Lines and columns count characters from 1; `end_column` is one past the last character.

    `text` is one line as the file spells it, less tags and control characters, with " / " for line breaks.
    """

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Change(NamedTuple):
    """Words that differ inside a near copy. One side is empty where words were added or dropped."""

    ours: str
    theirs: str


class LyricHit(NamedTuple):
    """`score` is bits of evidence for exact and near hits, and points for a paraphrase."""

    reference: Path
    span: Span
    reference_span: Span
    kind: Kind
    confidence: Confidence
    shared_words: int
    changes: tuple[Change, ...]
    score: float


def span_of(lyrics: Lyrics, words: Sequence[Word]) -> Span:
    first, last = words[0], words[-1]
    end_column = last.column + last.end - last.start
    return Span(first.line, first.column, last.line, end_column, text_of(lyrics, words))


def text_of(lyrics: Lyrics, words: Sequence[Word]) -> str:
    lines = lyrics.text[words[0].start : words[-1].end].split("\n") if words else []
    return " / ".join(filter(None, map(_tidy, lines)))


def _tidy(line: str) -> str:
    shown = (" " if unicodedata.category(char) == "Cc" else char for char in line if char != JOINER)
    return " ".join("".join(shown).split())
