"""The pitched parts of a MIDI file, on the beat grid, without drums or keyswitches."""

import re
from itertools import repeat
from typing import Any

import numpy as np

from plangate.melody.midi_file import MidiFile, Track, open_midi
from plangate.melody.sheet import (
    BEAT,
    MAX_BARS,
    MAX_BEATS,
    MAX_PARTS,
    Bar,
    Note,
    Part,
    Sheet,
    printable,
    require_at_most,
)
from plangate.melody.timing import Ticks, quantise

_DEFAULT_TEMPO = 120.0
# A DAW exports every track on channel 1 with no instrument, so the name is all that marks its drums.
_DRUM_NAME = re.compile(
    r"(?<![a-z])(drum(s|kit|set)?|kit|kicks?|snares?|(hi-? ?)?hats?|cymbals?|toms|claps?|shakers?|tambourine"
    r"|taikos?|congas?|bongos?|perc(ussion)?)(?![a-z])",
    re.IGNORECASE,
)
_PITCHED_NAME = re.compile(
    r"steel|(?<!un)pitched|(?<!un)tuned|mallet|organ|melod|lead|hang|tongue", re.IGNORECASE
)
_UNPITCHED_PROGRAMS = {113, *range(115, 128)}


def read(data: bytes) -> Sheet:
    file = open_midi(data)
    tempo = _mean_tempo(file)
    pace = tempo or _DEFAULT_TEMPO
    scale = BEAT / (file.ticks_a_second * 60 / pace if file.ticks_a_second else file.ticks_a_beat)
    tracks = [track for chunk in file.chunks for track in _joined([t for t in chunk if _is_pitched(t)])]
    require_at_most(len(tracks), MAX_PARTS, "parts")
    parts = [_part(track, scale, pace) for track in tracks]
    end = max((part.notes[-1].onset for part in parts), default=0)
    return Sheet(parts, _bars(file, scale, end), tempo, performed=True)


def _joined(tracks: list[Track]) -> list[Track]:
    """One player's notes come apart at each change of sound, and with MPE at each note. They take turns."""
    if len(tracks) < 2:
        return tracks
    notes = np.concatenate([track.notes for track in tracks], axis=1)
    owners = np.repeat(np.arange(len(tracks)), [track.notes.shape[1] for track in tracks])
    order = np.argsort(notes[0], kind="stable")
    onsets, durations = notes[:2, order]
    latest = np.maximum.accumulate(onsets + durations)
    holder = owners[order][
        np.maximum.accumulate(np.where(onsets + durations == latest, np.arange(len(order)), 0))
    ]
    together = (holder[:-1] != owners[order][1:]) & (latest[:-1] - onsets[1:] > 0.7 * durations[1:])
    fewest = min(track.notes.shape[1] for track in tracks)
    return tracks if together.sum() > fewest // 10 else [tracks[0]._replace(notes=notes[:, order])]


def _is_pitched(track: Track) -> bool:
    if track.drums or track.program in _UNPITCHED_PROGRAMS:
        return False
    if track.program or not _DRUM_NAME.search(track.name) or _PITCHED_NAME.search(track.name):
        return True
    # The name may be a title, such as "War Drums". Real drums keep to a few keys and seldom move by step.
    keys = track.notes[2]
    favourites = np.sort(np.bincount(keys))[-3:].sum() / len(keys)
    return bool(favourites < 0.75 and np.isin(np.abs(np.diff(keys)), (1, 2)).mean() > 0.25)


def _part(track: Track, scale: float, tempo: float) -> Part:
    onsets, durations = np.rint(track.notes[:2] * scale).astype(np.int64)
    pitches, velocities = track.notes[2:]
    require_at_most(int(onsets.max()) // BEAT, MAX_BEATS, "beats")
    keep = np.argsort(onsets, kind="stable")
    keep = keep[~_keyswitches(pitches, durations)[keep]]
    durations = np.maximum(durations[keep], 1)
    fields = (quantise(onsets[keep], durations, tempo), durations, pitches[keep], velocities[keep])
    rows = zip(*(field.tolist() for field in fields), repeat(1), repeat(1), repeat(False), strict=False)
    # A name in an encoding other than UTF-8 arrives as replacement characters, and would help nobody.
    name = "" if track.name.count("\ufffd") > 2 else printable(track.name.replace("\ufffd", "?"))
    return Part(name, list(map(Note._make, rows)), track.program)


def _keyswitches(pitches: Ticks, durations: Ticks) -> Any:
    """Mark the keys that pick a sampler's articulation: a few, far from the playing range."""
    switches = np.zeros(len(pitches), dtype=bool)
    keys = np.flatnonzero(np.bincount(pitches))
    for at in np.flatnonzero(np.diff(keys) >= 12):
        below = pitches <= keys[at]
        share = below.mean()
        tapped = np.median(durations[below]) < min(BEAT / 4, np.median(durations[~below]) / 2)
        low, high = keys[at], keys[at + 1]
        held = low < 36 and high - low >= 20 and share <= 0.3
        if low < 21 <= high or held or (low < 48 and tapped and share <= 0.5):
            switches |= below
        elif high - low >= 24 and high >= 84 and share >= 0.7:
            switches |= ~below & (durations < BEAT / 8)
    return switches if not switches.all() else ~switches


def _mean_tempo(file: MidiFile) -> float | None:
    changes = sorted((tempo.time, tempo.mspq) for tempo in file.tempos if tempo.mspq > 0)
    if not changes:
        return None
    end = max([1, *(int(track.notes[:2].sum(axis=0).max()) for chunk in file.chunks for track in chunk)])
    edges = np.clip([0, *(time for time, _ in changes[1:]), end], 0, end)
    return round(60e6 * end / float(np.diff(edges) @ [float(mspq) for _, mspq in changes]), 3)


def _bars(file: MidiFile, scale: float, end: int) -> list[Bar]:
    lengths = {0: 4 * BEAT}
    for metre in file.metres:
        if metre.numerator > 0 and 0 < metre.denominator <= 64 and 0 <= metre.time * scale <= end:
            lengths[round(metre.time * scale)] = 4 * BEAT * metre.numerator // metre.denominator
    changes = sorted(lengths)
    starts: list[int] = []
    for change, until in zip(changes, [*changes[1:], end + 1], strict=True):
        stretch = range(change, until, lengths[change])
        require_at_most(len(starts) + len(stretch), MAX_BARS, "bars")
        starts += stretch
    return [Bar(start, number) for number, start in enumerate(starts, 1)]
