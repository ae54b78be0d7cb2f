"""Text to words, and the spelling under which two words count as the same.

Letter case, accents, apostrophes and a singer's elisions (heav'n, wander'd, lovin') make no difference.
In scripts written without spaces, each character is a word.
"""

import functools
import re
import unicodedata
from typing import NamedTuple

# Stands in for a tag inside a word, so that the word stays whole and later words keep their columns.
JOINER = "\u2060"

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# Thai, Lao, Tibetan, Burmese, Khmer and kana, less their punctuation.
_SOUND_SIGNS = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3"
    "\u3041-\u3096\u30a1-\u30fa\u30fc\uff66-\uff9d"
)
UNSPACED = HAN + _SOUND_SIGNS
_APOSTROPHES = "'’‘`´ʼ′"
_INVISIBLE = f"{JOINER}\u00ad\u200c\u200d\u0640"
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670"
# Python doesn't count the vowel signs of Indic scripts as letters.
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"
_VOICING = "\u3099\u309a\uff9e\uff9f"
_KATAKANA = range(0x30A1, 0x30F7)
_KANA_DISTANCE = 0x60
_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
_SPELLINGS = {
    "oh": "o",
    "oer": "over",
    "neer": "never",
    "eer": "ever",
    "een": "even",
    "whereer": "wherever",
    "whateer": "whatever",
    "tho": "though",
    "thro": "through",
    "thru": "through",
    "til": "till",
}


class Word(NamedTuple):
    """`start` and `end` index the whole text; `line` and `column` count from 1."""

    key: str
    line: int
    column: int
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    words = []
    offset = 0
    for number, line in enumerate(text.split("\n"), 1):
        for match in _word_pattern().finditer(line):
            if key := fold(match[0]):
                words.append(
                    Word(key, number, match.start() + 1, offset + match.start(), offset + match.end())
                )
        offset += len(line) + 1
    return words


def keys_of(line: str) -> list[str]:
    """The keys of `split_words`, without the cost of their places."""
    return list(filter(None, map(fold, _word_pattern().findall(line))))


@functools.lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    bare = re.sub(f"[{_APOSTROPHES}]", "", word)
    plain = unicodedata.normalize("NFKD", bare).casefold().translate(_plain_letters())
    plain = re.sub(rf"[\s{_ACCENTS}{_INVISIBLE}]", "", plain)
    return _elide(_SPELLINGS.get(plain, plain))


def _elide(word: str) -> str:
    """Drop the letters that an apostrophe may stand for, so that both spellings meet."""
    word = re.sub(r"(?<=\w\w)our(?=s?$|ed$|ing?$)", "or", word)
    return re.sub(r"(?<=\w{3}in)g$|(?<=\w{3})e(?=d$|st$)|(?<=\w[vw])e(?=[nr])", "", word)


@functools.cache
def _plain_letters() -> dict[int, str]:
    return {code: chr(code - _KANA_DISTANCE) for code in _KATAKANA} | str.maketrans(_LETTERS)


@functools.cache
def _word_pattern() -> re.Pattern[str]:
    letters = rf"(?:[^\W_{UNSPACED}]++|[{_ACCENTS}{_VOWEL_SIGNS}]++)++"
    return re.compile(rf"{letters}(?:[{_APOSTROPHES}{_INVISIBLE}]++{letters})*+|[{UNSPACED}][{_VOICING}]?")
