"""Lines that say what a reference's lines say, in other words. A suggestion, never proof.

A sentence model's cosine only picks the candidates: songs on one subject are full of lines that it rates
above a true paraphrase. A pair earns points when every word of each line has a kindred word in the other. It
loses them for words that are simply the same, and for a subject that the catalogue is full of. Pairs that
follow one another in both songs add up, which chance seldom does.

The weights are a logistic regression on the tuning split of `benchmarks.lyrics`.
"""

import functools
import math
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from plangate.lyrics.catalogue import Catalogue
from plangate.lyrics.hits import LyricHit, span_of
from plangate.lyrics.model import SentenceModel, Vectors
from plangate.lyrics.passages import FEWEST_WORDS, Pair
from plangate.lyrics.rarity import in_language, is_english
from plangate.lyrics.read import Lyrics
from plangate.lyrics.words import Word, fold

FEWEST_POINTS = 1.25
_SEQUEL_POINTS = 4.0
_CANDIDATES = 10
_MOST_WORDS_CREDITED = 12
_KINSHIP, _CROWDING, _SAMENESS, _LENGTH, _BASE = 62.3, -10.8, -6.5, 3.1, -19.6
# Past this cosine two words are kin, and no closer kin for being the same word.
_FULL_KINSHIP = 0.5
# A small catalogue can't show how common a subject is, so an ordinary one is assumed.
_LEAST_CROWDING = 0.45
# Lines this alike that are no near copy are a stock phrase.
_MOST_SAMENESS = 0.75
# The model knows today's English best.
_MODERN = {
    **dict.fromkeys(("thee", "thou", "ye"), "you"),
    **dict.fromkeys(("thy", "thine"), "your"),
    **dict.fromkeys(("shall", "shalt", "wilt"), "will"),
    **{"hath": "has", "hast": "have", "doth": "does", "dost": "do", "didst": "did", "canst": "can"},
    **{"art": "are", "unto": "to"},
    **{fold(word): word for word in ("heaven", "over", "ever", "never", "every", "even", "power", "flower")},
}


class Line(NamedTuple):
    words: Sequence[Word]
    spoken: Sequence[str]  # The words as the model is given them.


class Meaning(NamedTuple):
    vectors: Vectors  # One a word.
    weights: dict[str, float]  # By the word's key: rare words weigh more.
    crowding: float  # The line's mean cosine with the closest lines of other songs.


class Chain(NamedTuple):
    """Lines that follow one another in both songs, numbered through the lyric and through the catalogue."""

    points: float
    first: Pair
    last: Pair


class Paraphraser:
    """Holds a vector for each line of the catalogue, cached song by song."""

    def __init__(
        self,
        catalogue: Catalogue,
        model: SentenceModel,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self._references, self._model = catalogue.references, model
        songs: list[Vectors] = []
        for reference in self._references:
            if progress:
                progress("Reading the references' meaning", len(songs), len(catalogue))
            songs.append(model.of_lines([line.spoken for line in _lines_of(reference)]))
        self._vectors = np.concatenate([model.of_lines([]), *songs])
        self._starts = np.cumsum([0, *map(len, songs)])
        self._songs = np.repeat(np.arange(len(songs)), np.diff(self._starts))

    def find(self, lyrics: Lyrics, skipped_lines: Container[int]) -> list[LyricHit]:
        if not is_english(lyrics):
            return []
        lines = [line for line in _lines_of(lyrics) if line.words[0].line not in skipped_lines]
        hits = []
        for points, first, last in _best_chains(self._points(lines), self._songs.tolist()):
            reference = self._references[self._songs[first.there]]
            ours = [word for line in lines[first.here : last.here + 1] for word in line.words]
            theirs = [word for row in range(first.there, last.there + 1) for word in self._line(row).words]
            hit = LyricHit(
                reference=reference.path,
                span=span_of(lyrics, ours),
                reference_span=span_of(reference, theirs),
                kind="paraphrase",
                confidence="medium",
                shared_words=len({word.key for word in ours} & {word.key for word in theirs}),
                changes=(),
                score=round(points, 1),
            )
            if reference.path != lyrics.path:
                hits.append(hit)
        return hits

    def _points(self, lines: Sequence[Line]) -> dict[Pair, float]:
        @functools.cache
        def theirs(row: int) -> Meaning:
            likeness = self._vectors @ self._vectors[row]
            return self._meaning(self._line(row), likeness[self._songs != self._songs[row]])

        points = {}
        for number, vector in enumerate(self._model.of_lines([line.spoken for line in lines])):
            likeness = self._vectors @ vector
            ours = self._meaning(lines[number], likeness)
            for row in np.argsort(-likeness, kind="stable")[:_CANDIDATES].tolist():
                points[Pair(number, row)] = _points(ours, theirs(row))
        return points

    def _line(self, row: int) -> Line:
        song = int(self._songs[row])
        return _lines_of(self._references[song])[row - int(self._starts[song])]

    def _meaning(self, line: Line, likeness: Vectors) -> Meaning:
        keys = [word.key for word in line.words]
        weights = np.maximum(in_language(keys).bits[0] - 4, 0.5).tolist()
        crowding = float(np.sort(likeness)[-_CANDIDATES:].sum()) / _CANDIDATES
        vectors = self._model.of_words(line.spoken)
        return Meaning(vectors, dict(zip(keys, weights, strict=True)), max(crowding, _LEAST_CROWDING))


@functools.lru_cache(maxsize=256)
def _lines_of(lyrics: Lyrics) -> list[Line]:
    """Each line once: a repeat is no further evidence."""
    lines: dict[tuple[str, ...], Line] = {}
    for _, members in groupby(lyrics.words(), lambda word: word.line):
        words = list(members)
        if len(words) >= FEWEST_WORDS:
            spoken = [_MODERN.get(word.key, lyrics.text[word.start : word.end].lower()) for word in words]
            lines.setdefault(tuple(word.key for word in words), Line(words, spoken))
    return list(lines.values())


def _points(ours: Meaning, theirs: Meaning) -> float:
    same = sum(weight + theirs.weights[key] for key, weight in ours.weights.items() if key in theirs.weights)
    sameness = same / (sum(ours.weights.values()) + sum(theirs.weights.values()))
    if sameness >= _MOST_SAMENESS:
        return -math.inf
    kin = np.minimum(ours.vectors @ theirs.vectors.T, _FULL_KINSHIP)
    return (
        _BASE
        + _KINSHIP * float(min(kin.max(axis=0).mean(), kin.max(axis=1).mean()))
        + _CROWDING * (ours.crowding + theirs.crowding)
        + _SAMENESS * sameness
        + _LENGTH * math.log(min(*kin.shape, _MOST_WORDS_CREDITED))
    )


def _best_chains(points: dict[Pair, float], songs: Sequence[int]) -> Iterator[Chain]:
    """The strongest first, then those on other lines of the lyric. A chain may pass over a line."""
    chains: dict[Pair, Chain] = {}
    for pair in sorted(points):
        options = [Chain(points[pair], pair, pair)]
        for before in (Pair(pair.here - ours, pair.there - theirs) for ours in (1, 2) for theirs in (1, 2)):
            if before in chains and songs[before.there] == songs[pair.there]:
                so_far = chains[before]
                options.append(Chain(so_far.points + points[pair] + _SEQUEL_POINTS, so_far.first, pair))
        chains[pair] = max(options)
    told: set[int] = set()
    for chain in sorted(chains.values(), reverse=True):
        lines = range(chain.first.here, chain.last.here + 1)
        if chain.points >= FEWEST_POINTS and told.isdisjoint(lines):
            told.update(lines)
            yield chain
