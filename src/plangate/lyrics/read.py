"""Read a .txt or .lrc file, passing over whatever in it is not sung."""

import re
from pathlib import Path
from typing import NamedTuple

from plangate.errors import UnreadableError
from plangate.files import MIB, read_text
from plangate.lyrics.words import JOINER, Word, split_words

SUFFIXES = (".txt", ".lrc")
SIZE_LIMIT = MIB

_TIME = r"\d{1,3}:\d{1,2}(?:[.:,]\d{1,3}){0,2}"
_CHORD = r"[A-G][#b♯♭]?(?:maj|min|dim|aug|sus|add|m|[\d#b+])*+(?:/[A-G][#b♯♭]?)?"
_SECTION = (
    r"(?:(?:pre|post)[- ]?)?(?:chorus|verse|bridge|intro|outro|refrain|hook|interlude|instrumental|solo|coda"
    r"|stanza|strophe|couplet|verso|coro|estribillo|ritornello|refrão)"
)
_TIMES = r"(?:[x×] ?\d{1,2}|\d{1,2} ?[x×])"
_CREDIT = (
    r"(?:title|artist|album|author|composer|lyricist|lyrics|words|music|words (?:and|&) music|source|ccli"
    r"|作[词詞曲]|[编編]曲|[词詞曲])"
)
_CREDIT_BY = r"(?:lyrics|words (?:and|&) music|written|composed|arranged|produced|translated)"

# Karaoke files time each syllable, and chord sheets put a chord where it falls: both can split a word.
_WITHIN_WORDS = rf"<{_TIME}>|\[{_TIME}\]|\[{_CHORD}\]"
_TAGS = "|".join(
    [
        r"\[(?:[a-z_]{1,12}|#):(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+\]",  # [ar: Someone]
        r"\{[a-z_]{1,20}(?::[^{}\n]*+)?\}",  # {title: Something}
        rf"\[ ?{_SECTION}\b[^\[\]\n]*+\]",  # [Verse 2: Someone and Someone Else]
        r"\[(?: ?[^\s\[\]]++){1,3}+ ?\]",  # Longer text in brackets is a backing vocal.
        rf"\({_TIMES}\)",
    ]
)
_LINE_STARTS = "|".join(
    [
        rf"[(*#]*+ ?(?:repeat )?{_SECTION}(?: ?\d{{1,2}}| [ivx]{{1,4}})?(?: {_TIMES})?[)*]*+ *+(?::|$)",
        r"\d{1,2}[.,)](?! ?\d)",
        r"(?:[mfd]|v\d):",  # Who sings the line of a duet.
        rf"{_CREDIT} ?[:：].*",
        # Only names may follow: "Written by Your hand" is sung.
        rf"{_CREDIT_BY} by(?::.*|(?: ++(?:(?-i:[A-Z\d(&])\S*+|and))++ *+$)",
        rf"(?-i:{_CHORD}(?:[ \t|]++{_CHORD})++)[ \t|]*+$",
        r"(?:©|℗|copyright (?:©|\(c\)|\d)|all rights reserved|used by permission).*",
    ]
)


class Lyrics(NamedTuple):
    """`text` is the file's text with all that is not sung blanked, so lines and columns are the file's."""

    path: Path
    text: str

    def words(self) -> list[Word]:
        return split_words(self.text)


def read_lyrics(path: Path) -> Lyrics:
    if path.suffix.lower() not in SUFFIXES:
        raise UnreadableError(f"lyrics must be a {' or '.join(SUFFIXES)} file; save them as plain text")
    text = read_text(path, SIZE_LIMIT)
    if not text.strip():
        raise UnreadableError("it is empty; put the lyrics in it, or [instrumental] if there are none")
    return parse_lyrics(text, path)


def parse_lyrics(text: str, path: Path) -> Lyrics:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UnreadableError(f"line {line} holds a NUL byte; save the file as UTF-8 text", line=line)
    text = re.sub(_WITHIN_WORDS, lambda tag: JOINER * len(tag[0]), text)
    text = re.sub(f"(?i){_TAGS}", _blank, text)
    return Lyrics(path, re.sub(rf"(?im)^[ \t{JOINER}]*+(?:{_LINE_STARTS})", _blank, text))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
