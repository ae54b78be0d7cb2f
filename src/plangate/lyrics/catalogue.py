"""The references, indexed by their runs of three words.

All the references' words stand in one array of ids, with padding between songs. Its places are sorted by the
three words that start there, so the places of any one, two or three words are a slice of that order.
"""

import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate import cache
from plangate.errors import PlangateError
from plangate.lyrics.read import Lyrics
from plangate.lyrics.words import keys_of

PADDING = 12
# A search starts from a pair of words at most this often in a song, or "la la la" would take quadratic time.
MOST_STARTS = 12
_ID_BITS = 21
UNKNOWN = (1 << _ID_BITS) - 1
_CONTEXT = range(-3, 5)


class Index(NamedTuple):
    spellings: NDArray[np.uint8]  # The words in order of id, as lines of UTF-8.
    ids: NDArray[np.int32]
    song_starts: NDArray[np.int32]
    line_starts: NDArray[np.int32]
    line_ends: NDArray[np.int32]
    trigrams: NDArray[np.int64]  # Sorted; the arrays below follow this order.
    places: NDArray[np.int32]
    starts_search: NDArray[np.bool_]
    pairs_before: NDArray[np.int32]  # Running counts for `Catalogue.uses`.
    trigrams_before: NDArray[np.int32]


class Catalogue:
    """Built once for any number of searches, and cached by the references' content."""

    def __init__(self, references: Iterable[Lyrics]) -> None:
        self.references = tuple(sorted(set(references), key=lambda lyrics: (str(lyrics.path), lyrics.text)))
        texts = [lyrics.text for lyrics in self.references]
        stored = cache.remember(cache.key("lyrics", "index", *texts), lambda: _pack(_build(texts)))
        stream = io.BytesIO(stored)
        self.index = Index(*(np.load(stream) for _ in Index._fields))
        self.vocabulary = self.index.spellings.tobytes().decode().split("\n")
        self._ids = {key: number for number, key in enumerate(self.vocabulary)}

    def __len__(self) -> int:
        return len(self.references)

    @property
    def word_count(self) -> int:
        return len(self.index.places)

    def ids_of(self, keys: Sequence[str]) -> NDArray[np.int32]:
        return np.array([self._ids.get(key, UNKNOWN) for key in keys], dtype=np.int32)

    def song_at(self, place: int) -> int:
        return int(self.index.song_starts.searchsorted(np.int32(place), side="right")) - 1

    def ranges(self, ids: NDArray[np.int32], length: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where the phrase of `length` words that starts at each of `ids` begins and ends in the order."""
        spare = _ID_BITS * (3 - length)
        lowest = _trigrams(ids, UNKNOWN) >> spare << spare
        trigrams = self.index.trigrams
        return trigrams.searchsorted(lowest), trigrams.searchsorted(lowest | (1 << spare) - 1, side="right")

    def uses(self, ids: NDArray[np.int32], length: int, distinct: int) -> NDArray[np.int32]:
        """How often each phrase is used. A song's repeats of the same `distinct` words (2 or 3) count once.

        A song that is filed in several versions counts once too: copies don't make a phrase stock.
        """
        low, high = self.ranges(ids, length)
        before = self.index.pairs_before if distinct == 2 else self.index.trigrams_before
        return before[high] - before[low]


def _build(texts: Sequence[str]) -> Index:
    vocabulary = {"": 0}
    ids = [0] * PADDING
    song_starts, line_starts, line_ends = [], [], []
    for text in texts:
        song_starts.append(len(ids))
        for keys in filter(None, map(keys_of, text.split("\n"))):
            line_starts.append(len(ids))
            ids += [vocabulary.setdefault(key, len(vocabulary)) for key in keys]
            line_ends.append(len(ids))
        ids += [0] * PADDING
    if len(vocabulary) > UNKNOWN:
        raise PlangateError(f"the lyrics catalogue has more than {UNKNOWN:,} different words; split it")
    words, songs, starts, ends = (np.array(a, np.int32) for a in (ids, song_starts, line_starts, line_ends))
    trigrams = _trigrams(words, 0)
    places = np.flatnonzero(words)
    places = places[trigrams[places].argsort(kind="stable")]
    in_song = songs.searchsorted(np.arange(len(words)), side="right")
    pair_repeats = _repeats(trigrams >> _ID_BITS, in_song)[places]
    trigram_repeats = _repeats(trigrams, in_song)[places]
    fresh = _first_in_context(words)[places]
    return Index(
        spellings=np.frombuffer("\n".join(vocabulary).encode(), np.uint8),
        ids=words,
        song_starts=songs,
        line_starts=starts,
        line_ends=ends,
        trigrams=trigrams[places],
        places=places.astype(np.int32),
        starts_search=pair_repeats < MOST_STARTS,
        pairs_before=np.append(0, fresh & (pair_repeats == 0)).cumsum(dtype=np.int32),
        trigrams_before=np.append(0, fresh & (trigram_repeats == 0)).cumsum(dtype=np.int32),
    )


def _trigrams(ids: NDArray[np.int32], filler: int) -> NDArray[np.int64]:
    wide = np.append(ids, [filler, filler]).astype(np.int64)
    return wide[:-2] << 2 * _ID_BITS | wide[1:-1] << _ID_BITS | wide[2:]


def _repeats(phrases: NDArray[np.int64], songs: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many times the phrase at each place has already stood in its song."""
    order = phrases.argsort(kind="stable")
    rows = np.arange(len(order))
    is_new = (np.diff(phrases[order], prepend=-1) != 0) | (np.diff(songs[order], prepend=-1) != 0)
    repeats = np.empty_like(rows)
    repeats[order] = rows - np.maximum.accumulate(rows * is_new)
    return repeats


def _first_in_context(ids: NDArray[np.int32]) -> NDArray[np.bool_]:
    contexts = np.zeros(len(ids), dtype=np.uint64)
    for offset in _CONTEXT:
        contexts = contexts * np.uint64(0x9E3779B97F4A7C15) + np.roll(ids, -offset).astype(np.uint64)
    first = np.zeros(len(ids), dtype=np.bool_)
    first[np.unique(contexts, return_index=True)[1]] = True
    return first


def _pack(index: Index) -> bytes:
    stream = io.BytesIO()
    for array in index:
        np.save(stream, array)
    return stream.getvalue()
