"""The exact and near copies in a lyric: the shared passages that are too rare to be chance."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from plangate.lyrics.catalogue import Catalogue
from plangate.lyrics.evidence import FEWEST_BITS, MOST_CHANGES, Evidence, weigh
from plangate.lyrics.hits import Change, LyricHit, span_of, text_of
from plangate.lyrics.passages import Pair, Search
from plangate.lyrics.read import Lyrics
from plangate.lyrics.words import Word

MEDIUM_BITS = 38.5
HIGH = Evidence(bits=54.0, general=48.0)
# Each doubling of the catalogue past this size doubles the chances of an accident, and asks for a bit more.
BASE_WORDS = 25_000
_STRAY_WORDS = 2


class Passage(NamedTuple):
    pairs: Sequence[Pair]
    evidence: Evidence


def find_copies(lyrics: Lyrics, catalogue: Catalogue) -> list[LyricHit]:
    words = lyrics.words()
    search = Search(words, catalogue)
    allowance = math.log2(max(catalogue.word_count / BASE_WORDS, 1))
    by_song = defaultdict(list)
    for found in search.passages(FEWEST_BITS):
        evidence = weigh(found, search)
        if evidence.bits >= MEDIUM_BITS + allowance:
            by_song[catalogue.song_at(found[0].there)].append(Passage(found, evidence))
    hits = []
    for song, passages in by_song.items():
        reference, origin = catalogue.references[song], int(catalogue.index.song_starts[song])
        if reference.path == lyrics.path:
            continue
        theirs = reference.words()
        for whole, evidence in _distinct(passages, search.keys):
            pairs = _without_strays(whole, search)
            bounds = [_beyond(pairs[0], -1, search), *pairs, _beyond(pairs[-1], 1, search)]
            changes = tuple(
                Change(text_of(lyrics, ours), text_of(reference, other))
                for ours, other in (
                    _between(before, after, words, theirs, origin) for before, after in search.changes(bounds)
                )
            )
            ours, other = _between(bounds[0], bounds[-1], words, theirs, origin)
            is_high = min(evidence.bits - HIGH.bits, evidence.general - HIGH.general) >= allowance
            hit = LyricHit(
                reference=reference.path,
                span=span_of(lyrics, ours),
                reference_span=span_of(reference, other),
                kind="near" if changes else "exact",
                confidence="high" if is_high else "medium",
                shared_words=len(pairs),
                changes=changes,
                score=round(evidence.bits, 1),
            )
            hits.append(hit)
    return hits


def _between(
    before: Pair, after: Pair, ours: Sequence[Word], theirs: Sequence[Word], origin: int
) -> tuple[Sequence[Word], Sequence[Word]]:
    return ours[before.here + 1 : after.here], theirs[before.there + 1 - origin : after.there - origin]


def _distinct(passages: Sequence[Passage], keys: Sequence[str]) -> Iterator[Passage]:
    """The strongest first; then only those that are mostly new, so that a chorus is told once."""
    told: set[tuple[str, str]] = set()
    for passage in sorted(passages, key=lambda passage: (-round(passage.evidence.bits, 6), passage.pairs[0])):
        phrases = set(pairwise(keys[pair.here] for pair in passage.pairs))
        if 2 * len(phrases - told) > len(phrases):
            told |= phrases
            yield passage


def _without_strays(pairs: Sequence[Pair], search: Search) -> Sequence[Pair]:
    """Drop the odd word that the lines before and after a copy share by chance."""

    def breaks_before(at: int) -> bool:
        one, other = pairs[at - 1], pairs[at]
        ours, theirs = search.our_lines.around(other.here), search.their_lines.around(other.there)
        return one.here not in ours and one.there not in theirs

    def is_stray(edge: Sequence[Pair]) -> bool:
        return len(search.our_lines.around(edge[0].here)) > len(edge)

    counts = range(1, min(_STRAY_WORDS, (len(pairs) - 1) // 2) + 1)
    head = max((n for n in counts if breaks_before(n) and is_stray(pairs[:n])), default=0)
    tail = max((n for n in counts if breaks_before(-n) and is_stray(pairs[-n:])), default=0)
    return pairs[head : len(pairs) - tail]


def _beyond(edge: Pair, step: int, search: Search) -> Pair:
    """The places just outside a copy. Where both lines end a word or two on, those words were changed."""
    ours, theirs = search.our_lines.around(edge.here), search.their_lines.around(edge.there)
    end = -1 if step > 0 else 0
    if all(0 < abs(left) <= MOST_CHANGES for left in (ours[end] - edge.here, theirs[end] - edge.there)):
        edge = Pair(ours[end], theirs[end])
    return Pair(edge.here + step, edge.there + step)
