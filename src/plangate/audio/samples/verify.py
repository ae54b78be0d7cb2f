"""The second pass: listen closely at a lead, then follow what is found to its ends and to its repeats."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import soxr

from plangate.audio.read import Excerpter, Floats
from plangate.audio.samples.align import FRAME_RATE, RATE, Alignment, align, detuning, similarity, spectrogram
from plangate.audio.samples.presence import Presence, presence
from plangate.audio.samples.scan import Lead
from plangate.audio.samples.texture import texture
from plangate.audio.samples.views import Warp

# Seconds heard on each side of a lead.
_MARGIN = 2.5
_FOLLOWED_SECONDS = 10
_LOOP_REACH = 9
_LONGEST_WEAK_LOOP = 4
_SHORTEST_MATCH = 0.5
_WORTH_FOLLOWING = 7
_WORTH_KEEPING = 5
# A usual tempo is kept unless another fits better by this factor.
_USUAL_ADVANTAGE = 1.05


class Match(NamedTuple):
    """A stretch of the track that agrees with a stretch of the reference. Times are seconds."""

    start: float
    end: float
    reference_start: float
    reference_end: float
    warp: Warp
    strength: float
    presence: Presence

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def same_pitch(self, other: "Match") -> bool:
        return abs(self.warp.pitch - other.warp.pitch) < 0.01

    def in_step(self, other: "Match") -> bool:
        """Whether playing on from this match, in both recordings, comes to the other."""
        gap = other.start - self.end
        drift = other.reference_start - self.reference_end - gap * self.warp.tempo
        return abs(drift) < 0.25 + 0.02 * min(abs(gap), 10) and self.same_pitch(other)


class Pair(NamedTuple):
    track: Excerpter
    reference: Excerpter


def examine(pair: Pair, lead: Lead, known: Sequence[Match]) -> list[Match]:
    """Everything that a lead leads to; nothing if it was chance."""
    match = _match(pair, lead)
    if match is None or match.strength < _WORTH_FOLLOWING:
        return []
    matches = [match, *_followed(pair, match, lead, 1, known), *_followed(pair, match, lead, -1, known)]
    if match.seconds < _LONGEST_WEAK_LOOP:
        matches += filter(None, (_match(pair, repeat) for repeat in _repeats(pair, match)))
    return matches


def _followed(
    pair: Pair, match: Match, lead: Lead, direction: int, known: Sequence[Match]
) -> Iterator[Match]:
    """Go on along both recordings for as long as a match runs into the edge of what was heard."""
    while (match.end - lead.end if direction > 0 else lead.start - match.start) > _MARGIN - 1:
        if direction > 0:
            start, place = match.end, match.reference_end
        else:
            start = match.start - _FOLLOWED_SECONDS
            place = match.reference_start - _FOLLOWED_SECONDS * match.warp.tempo
        edge = match.end if direction > 0 else match.start
        if any(other.start + 1 < edge < other.end - 1 and other.in_step(match) for other in known):
            return
        lead = Lead(1, start, start + _FOLLOWED_SECONDS, place, match.warp, 0)
        if (further := _match(pair, lead)) is None or further.strength < _WORTH_FOLLOWING:
            return
        yield (match := further)


def _repeats(pair: Pair, match: Match) -> Iterator[Lead]:
    """Slide a short match along the track nearby: the repeats of a quiet loop give no leads of their own."""
    first, last = match.start - _LOOP_REACH, match.end + _LOOP_REACH
    length = round(match.seconds * FRAME_RATE)
    heard = spectrogram(pair.track(first, last, RATE), round((last - first) * FRAME_RATE))
    audio = pair.reference(match.reference_start, match.reference_end, RATE / match.warp.pitch)
    offered = spectrogram(audio, length, match.warp.tempo / match.warp.pitch)
    scores = similarity(texture(heard, FRAME_RATE, mixed=True), texture(offered, FRAME_RATE, mixed=False))
    sums = np.array([np.trace(scores, -lag) for lag in range(len(scores) - length)]) / np.sqrt(length)
    lag = _LOOP_REACH * FRAME_RATE
    least = max(sums[lag] / 3, _WORTH_KEEPING)
    while True:
        sums[max(lag - length * 3 // 4, 0) : lag + length * 3 // 4 + 1] = 0
        if sums[lag := int(sums.argmax())] < least:
            return
        start = first + lag / FRAME_RATE
        yield Lead(1, start, start + match.seconds, match.reference_start, match.warp, 0)


def _match(pair: Pair, lead: Lead) -> Match | None:
    first, seconds = lead.start - _MARGIN, lead.end - lead.start + 2 * _MARGIN
    heard = spectrogram(pair.track(first, first + seconds, RATE), round(seconds * FRAME_RATE))
    cells = texture(heard, FRAME_RATE, mixed=True)
    origin = lead.reference_start - _MARGIN * lead.warp.tempo
    source = _Source(
        pair.reference(origin, origin + seconds * lead.warp.tempo, RATE / lead.warp.pitch),
        origin,
        lead.warp.pitch,
    )
    trial = _trial(cells, source, origin, lead.warp.tempo)
    if lead.pitch_doubt:
        inner = slice(round(_MARGIN * FRAME_RATE), -round(_MARGIN * FRAME_RATE))
        if (ratio := detuning(cells[inner], trial.cells[inner], lead.pitch_doubt)) != 1:
            source = _Source(soxr.resample(source.audio, RATE, RATE / ratio), origin, source.pitch * ratio)
            trial = max(trial, _trial(cells, source, origin, trial.warp.tempo), key=_merit)
    trial = max([trial, *_other_tempos(cells, source, trial)], key=_merit)
    path = trial.alignment
    if path is None or path.strength < _WORTH_KEEPING or len(path.track) < _SHORTEST_MATCH * FRAME_RATE:
        return None
    start, end = (first + int(frame) / FRAME_RATE for frame in path.track[[0, -1]])
    found = presence(heard[path.track], trial.magnitudes[path.reference])
    return Match(
        start,
        end,
        trial.time(path.reference[0]),
        trial.time(path.reference[-1]),
        trial.warp,
        path.strength,
        found,
    )


class _Source(NamedTuple):
    """The reference from `start` on, resampled so that its frequencies are `pitch` times their own."""

    audio: Floats
    start: float
    pitch: float


class _Trial(NamedTuple):
    """The reference under one warp, in frames that keep step with the track's from `origin` on."""

    origin: float
    warp: Warp
    magnitudes: Floats
    cells: Floats
    alignment: Alignment | None

    def time(self, frame: float) -> float:
        return self.origin + float(frame) * self.warp.tempo / FRAME_RATE


def _trial(track: Floats, source: _Source, origin: float, tempo: float) -> _Trial:
    skip = round((origin - source.start) * RATE / source.pitch)
    audio = np.pad(source.audio[max(skip, 0) :], (max(-skip, 0), 0))
    magnitudes = spectrogram(audio, len(track), tempo / source.pitch)
    cells = texture(magnitudes, FRAME_RATE, mixed=False)
    return _Trial(origin, Warp(source.pitch, tempo), magnitudes, cells, align(track, cells))


def _other_tempos(track: Floats, source: _Source, trial: _Trial) -> Iterator[_Trial]:
    """The scan tries few tempos, so try the one that the path's slope shows, and the usual ones near it."""
    path = trial.alignment
    if path is None or path.strength < _WORTH_KEEPING + 1 or len(path.track) < _SHORTEST_MATCH * FRAME_RATE:
        return
    fitted = trial.warp.tempo * float(np.polyfit(path.track, path.reference, 1)[0])
    doubt = 0.01 + 3 / len(path.track)
    tried = [trial.warp.tempo]
    for tempo in (1, source.pitch, fitted):
        if abs(tempo - fitted) < doubt and min(abs(tempo - other) for other in tried) > 0.002:
            tried.append(tempo)
            origin = trial.time(path.reference.mean()) - path.track.mean() * tempo / FRAME_RATE
            yield _trial(track, source, float(origin), tempo)


def _merit(trial: _Trial) -> float:
    usual = trial.warp.tempo in (1, trial.warp.pitch)
    return trial.alignment.strength * (_USUAL_ADVANTAGE if usual else 1) if trial.alignment else 0
