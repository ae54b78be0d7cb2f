"""How surprising each word of a lyric is, in bits, alone and after the one or two words before it.

A word costs the least that any source asks: a table of spoken English, the rest of the catalogue, and, in
a lyric that is not English, the word's length (common words are short in every language). So a stock phrase
is cheap however long it is, and a catalogue of one song still knows "for the rest of my life".
"""

import functools
import re
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plangate.lyrics.catalogue import Catalogue
from plangate.lyrics.read import Lyrics
from plangate.lyrics.words import HAN, UNSPACED, keys_of

# From CMU Sphinx: english.LICENSE has the notice, and the command that remakes it.
ENGLISH_TABLE = Path(__file__).with_name("english.npz")
_STOCK_LIST = Path(__file__).with_name("stock.txt")
STEPS_PER_BIT = 4
# One odd word or name must not carry a passage.
MOST_BITS = 14.0
# Added to the catalogue's count of what precedes a word, so that a small catalogue has little say.
_PRIOR_USES = (5000, 60, 15)
# A lyric is English when this share of its letters is in words that the table knows well.
_ENGLISH_SHARE = 0.45
_KNOWN_BITS = 18.0
_REPEATED_WORD_BITS = 3.0
_VOCABLE_BITS = 4.0
_STOCK_BITS = (MOST_BITS, 5.0, 1.5)  # By the length of the phrase.
_HAN_BITS, _COMMON_HAN_BITS, _SOUND_SIGN_BITS = 7.5, 4.0, 3.0
_COMMON_HAN = (
    "的一是不了在人有我你他她们們这這那个個来來到说說要就会會可以也都还還没沒么麼什为為着著得能好想知道"
    "爱愛心情天中上下里裡大时時生过過去只再让讓把和多真起永远遠君僕私"
)
_VOCABLE = r"o+h*|a+h+|u+h+|h?m{2,}|w+h?o+a*h*|y+e+a+h*|he+y+|(?:[lndb]a+h?|sha|doo+|ha)+"


class Rarity:
    """`bits` has a row for each word alone, after one word and after two."""

    def __init__(self, keys: Sequence[str], bits: NDArray[np.float64]) -> None:
        self._keys = keys
        self.bits = np.minimum.accumulate(bits)
        self._bits: list[list[float]] = self.bits.tolist()

    def of_run(self, start: int, length: int) -> float:
        return sum(self._bits[min(step, 2)][start + step] for step in range(length))

    def of_passage(self, runs: Iterable[range]) -> float:
        """As the sum of its runs, but what the passage has already said comes cheap."""
        total = 0.0
        words: set[str] = set()
        pairs: set[tuple[str, str]] = set()
        for run in runs:
            before = ""
            for step, place in enumerate(run):
                key, bits = self._keys[place], self._bits[min(step, 2)][place]
                if not before or (before, key) not in pairs:
                    total += min(bits, _REPEATED_WORD_BITS) if key in words else bits
                words.add(key)
                pairs.add((before, key))
                before = key
        return total


def in_language(keys: Sequence[str]) -> Rarity:
    bits = np.array([_english_bits(keys, length) for length in (1, 2, 3)])
    if not _is_english(keys, bits[0]):
        bits[0] = np.minimum(bits[0], [_bits_by_length(key) for key in keys])
    bits[0, _vocables(keys)] = _VOCABLE_BITS
    return Rarity(keys, np.minimum(bits, MOST_BITS))


def in_catalogue(keys: Sequence[str], catalogue: Catalogue, general: Rarity) -> Rarity:
    return Rarity(keys, np.minimum(general.bits, list(_catalogue_bits(keys, catalogue))))


def is_english(lyrics: Lyrics) -> bool:
    keys = keys_of(lyrics.text)
    return _is_english(keys, _english_bits(keys, 1))


def phrase_hash(keys: Sequence[str]) -> int:
    return zlib.crc32(" ".join(keys).encode())


def _is_english(keys: Sequence[str], bits: NDArray[np.float64]) -> bool:
    letters = np.array([len(key) for key in keys]) * ~_vocables(keys)
    return bool(letters[bits < _KNOWN_BITS].sum() >= _ENGLISH_SHARE * letters.sum())


def _vocables(keys: Sequence[str]) -> NDArray[np.bool_]:
    return np.array([re.fullmatch(_VOCABLE, key) is not None for key in keys], dtype=np.bool_)


def _bits_by_length(key: str) -> float:
    if len(key) == 1 and key in _COMMON_HAN:
        return _COMMON_HAN_BITS
    if re.match(f"[{UNSPACED}]", key):
        return _HAN_BITS if re.match(f"[{HAN}]", key) else _SOUND_SIGN_BITS
    return 1.5 + 1.2 * len(key)


def _english_bits(keys: Sequence[str], length: int) -> NDArray[np.float64]:
    hashes, steps = _english()
    phrases = [tuple(keys[max(end - length, 0) : end]) for end in range(1, len(keys) + 1)]
    wanted = np.array([phrase_hash(phrase) for phrase in phrases], dtype=np.uint32)
    rows = hashes.searchsorted(wanted) % len(hashes)
    spoken = np.where(hashes[rows] == wanted, steps[rows] / STEPS_PER_BIT, np.inf)
    sung = [_STOCK_BITS[len(phrase) - 1] if phrase in _stock_phrases() else np.inf for phrase in phrases]
    return np.minimum(spoken, sung)


def _catalogue_bits(keys: Sequence[str], catalogue: Catalogue) -> Iterable[NDArray[np.float64]]:
    ids = catalogue.ids_of(keys)
    everything = np.full(len(ids), catalogue.index.pairs_before[-1])
    contexts = (everything, catalogue.uses(ids, 1, distinct=2), catalogue.uses(ids, 2, distinct=3))
    for length, (context, prior) in enumerate(zip(contexts, _PRIOR_USES, strict=True), 1):
        # One use is the reference under suspicion, which can't vouch for its own words.
        others = np.maximum(catalogue.uses(ids, length, distinct=max(length, 2)) - 1, 1e-9)
        yield np.roll(np.log2((context + prior) / others), length - 1)


@functools.cache
def _stock_phrases() -> frozenset[tuple[str, ...]]:
    lines = [
        keys_of(line) for line in _STOCK_LIST.read_text("utf-8").splitlines() if not line.startswith("#")
    ]
    return frozenset(
        tuple(keys[at : at + size]) for keys in lines for size in (2, 3) for at in range(len(keys) - 1)
    )


@functools.cache
def _english() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    with np.load(ENGLISH_TABLE) as table:
        return table["hashes"], table["steps"]
