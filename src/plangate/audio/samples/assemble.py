"""Join one reference's matches into samples, and judge each.

Matches that run on in both recordings are one passage. Passages that repeat one slice back to back are a loop.
"""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from plangate.audio.samples.found import Change, Confidence, Sample
from plangate.audio.samples.presence import Presence
from plangate.audio.samples.verify import Match

_MEDIUM_SCORE = 10
_HIGH_SCORE = 16
# Seconds for which a sample may go unheard (a rest, or a loud moment in the mix) and still be one sample.
_LONGEST_GAP = 6
_LONGEST_LOOP_GAP = 1.5
# Any piece may use the same drum hit or cymbal swell, so only a match of this many seconds counts in full.
_FULL_SECONDS = 2.6
_HIT_SECONDS = 1.2
_HIT_FACTOR = 0.25
# With this share of the reference's prominent cells missing, the score is halved.
_HALVING_SHARE = 0.015
# Effects remove partials too. From this strength in each second on, agreement outweighs what is missing.
_OVERWHELMING = 22


def assemble(reference: Path, matches: Iterable[Match], lengths: tuple[float, float]) -> list[Sample]:
    """`lengths` are the track's and the reference's, in seconds: a match can't be asked to outlast either."""
    loops = _loops(_distinct(_passages(matches)))
    samples = (_sample(reference, loop, lengths) for loop in loops)
    return [sample for sample in samples if sample.score >= _MEDIUM_SCORE]


def overlap(start: float, end: float, other_start: float, other_end: float) -> float:
    """The share of the first span that lies in the second."""
    return max(min(end, other_end) - max(start, other_start), 0) / (end - start)


def _passages(matches: Iterable[Match]) -> list[Match]:
    passages: list[Match] = []
    for match in sorted(matches, key=lambda match: match[:6]):
        for index, passage in enumerate(passages):
            if match.start - passage.end < _LONGEST_GAP and passage.in_step(match):
                passages[index] = _joined(passage, match)
                break
        else:
            passages.append(match)
    return passages


def _joined(before: Match, after: Match) -> Match:
    """Evidence adds as independent scores do, so a stretch that was heard twice counts once."""
    weaker, stronger = sorted((before, after), key=lambda match: match.strength)
    added = weaker.strength**2 * (1 - overlap(weaker.start, weaker.end, stronger.start, stronger.end))
    total = stronger.strength**2 + added
    missing = (stronger.strength**2 * stronger.presence.missing + added * weaker.presence.missing) / total
    last = max(before, after, key=lambda match: match.end)
    presence = Presence(missing, stronger.presence.filter)
    return Match(
        before.start,
        last.end,
        before.reference_start,
        last.reference_end,
        stronger.warp,
        math.sqrt(total),
        presence,
    )


def _distinct(passages: list[Match]) -> list[Match]:
    """A reference that repeats itself matches one stretch of the track in several ways: keep the best."""
    kept: list[Match] = []
    for passage in sorted(passages, key=lambda passage: -passage.strength):
        if sum(overlap(passage.start, passage.end, other.start, other.end) for other in kept) < 0.5:
            kept.append(passage)
    return sorted(kept, key=lambda passage: passage.start)


def _loops(passages: list[Match]) -> list[list[Match]]:
    loops: list[list[Match]] = []
    for passage in passages:
        if loops and _repeats(loops[-1][-1], passage):
            loops[-1].append(passage)
        else:
            loops.append([passage])
    return loops


def _repeats(before: Match, after: Match) -> bool:
    shorter, longer = sorted((before, after), key=lambda match: match.seconds)
    shared = overlap(
        shorter.reference_start, shorter.reference_end, longer.reference_start, longer.reference_end
    )
    close = after.start - before.end < min(_LONGEST_LOOP_GAP, longer.seconds)
    return shared > 0.5 and close and before.same_pitch(after)


def _sample(reference: Path, loop: Sequence[Match], lengths: tuple[float, float]) -> Sample:
    best = max(loop, key=lambda match: match.strength)
    score = _score(loop, min(lengths))
    change = Change(
        round(12 * math.log2(best.warp.pitch), 2), round(best.warp.tempo, 3), len(loop), best.presence.filter
    )
    start, end = _within(lengths[0], loop[0].start, loop[-1].end)
    reference_start, reference_end = _within(lengths[1], best.reference_start, best.reference_end)
    confidence: Confidence = "high" if score >= _HIGH_SCORE else "medium"
    return Sample(reference, start, end, reference_start, reference_end, change, confidence, round(score, 1))


def _within(length: float, start: float, end: float) -> tuple[float, float]:
    return round(max(start, 0.0), 2), round(min(end, length), 2)


def _score(loop: Sequence[Match], shorter_seconds: float) -> float:
    total = sum(match.strength**2 for match in loop)
    missing = sum(match.strength**2 * match.presence.missing for match in loop) / total
    seconds = sum(match.seconds for match in loop)
    length = (seconds * max(_FULL_SECONDS / shorter_seconds, 1) - _HIT_SECONDS) / (
        _FULL_SECONDS - _HIT_SECONDS
    )
    wholeness = max(1 / (1 + (missing / _HALVING_SHARE) ** 2), math.sqrt(total / seconds) / _OVERWHELMING - 1)
    return math.sqrt(total) * min(max(length, _HIT_FACTOR), 1) * min(wholeness, 1)
