"""Standard MIDI files, read by symusic."""

import re
import struct
from itertools import repeat
from typing import Any

import numpy as np
import symusic

from plangate.errors import UnreadableError
from plangate.melody.sheet import (
    BEAT,
    MAX_BARS,
    MAX_NOTES,
    MAX_PARTS,
    Bar,
    Note,
    Part,
    Sheet,
    printable,
    require_at_most,
)
from plangate.melody.timing import Ticks, quantise

_CUT_SHORT = "the MIDI file is cut short; export it again"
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
    score, ticks_a_second = _parse(data)
    require_at_most(score.note_num(), MAX_NOTES, "notes")
    require_at_most(len(score.tracks), MAX_PARTS, "parts")
    tempo = _mean_tempo(score)
    pace = tempo or _DEFAULT_TEMPO
    scale = BEAT / (ticks_a_second * 60 / pace if ticks_a_second else score.ticks_per_quarter)
    parts = [_part(track, scale, pace) for track in score.tracks if len(track.notes) and _is_pitched(track)]
    end = max((part.notes[-1].onset for part in parts), default=0)
    return Sheet(parts, _bars(score, scale, end), tempo, performed=True)


def _parse(data: bytes) -> tuple[Any, int]:
    """The file, and its ticks a second if it counts SMPTE time, which symusic refuses."""
    start = data.find(b"MThd", 0, 256)
    if start < 0:
        raise UnreadableError("it is not a MIDI file: it has no MIDI header; export it again")
    if len(data) < start + 14:
        raise UnreadableError(_CUT_SHORT)
    size, _, count, division = struct.unpack_from(">IHHH", data, start + 4)
    ticks_a_second = (256 - (division >> 8)) * (division & 0xFF) if division & 0x8000 else 0
    if not division or division & 0x80FF == 0x8000:
        raise UnreadableError("the MIDI header gives no unit of time; export the file again")
    tracks = _track_chunks(data, start + 8 + size, count)
    header = struct.pack(">4sIHHH", b"MThd", 6, 1, len(tracks), 480 if ticks_a_second else division)
    try:
        return symusic.Score.from_midi(header + b"".join(tracks), sanitize_data=True), ticks_a_second
    except (RuntimeError, ValueError, IndexError, OverflowError):
        raise UnreadableError("the MIDI file is damaged; export it again") from None


def _track_chunks(data: bytes, at: int, count: int) -> list[bytes]:
    """Every track, whole. Left to itself, symusic reads a file that ends between tracks as a smaller one."""
    tracks: list[bytes] = []
    while len(tracks) < count or data.startswith(b"MTrk", at):
        end = at + 8 + int.from_bytes(data[at + 4 : at + 8])
        if end > len(data) or not data[at : at + 4].isalnum():
            raise UnreadableError(_CUT_SHORT)
        if data.startswith(b"MTrk", at):
            tracks.append(data[at:end])
            if not tracks[-1].rstrip(b"\0").endswith(b"\xff\x2f"):
                raise UnreadableError(f"track {len(tracks)} of the MIDI file has no end; export it again")
            require_at_most(len(tracks), 10 * MAX_PARTS, "tracks")
        at = end
    return tracks


def _is_pitched(track: Any) -> bool:
    if track.is_drum or track.program in _UNPITCHED_PROGRAMS:
        return False
    if track.program or not _DRUM_NAME.search(track.name) or _PITCHED_NAME.search(track.name):
        return True
    # The name may be a title, such as "War Drums". Real drums keep to a few keys and seldom move by step.
    keys = track.notes.numpy()["pitch"].astype(np.int64)
    favourites = np.sort(np.bincount(keys))[-3:].sum() / len(keys)
    return bool(favourites < 0.75 and np.isin(np.abs(np.diff(keys)), (1, 2)).mean() > 0.25)


def _part(track: Any, scale: float, tempo: float) -> Part:
    columns = track.notes.numpy()
    if columns["time"].min() < 0 or columns["duration"].min() < 0:
        raise UnreadableError("the MIDI file's times overflow; export it again")
    onsets, durations = (np.rint(columns[name] * scale).astype(np.int64) for name in ("time", "duration"))
    require_at_most(int(onsets.max()) // BEAT, 16 * MAX_BARS, "beats")
    pitches = columns["pitch"].astype(np.int64)
    keep = np.argsort(onsets, kind="stable")
    keep = keep[~_keyswitches(pitches, durations)[keep]]
    durations = np.maximum(durations[keep], 1)
    fields = (quantise(onsets[keep], durations, tempo), durations, pitches[keep], columns["velocity"][keep])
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


def _mean_tempo(score: Any) -> float | None:
    changes = sorted((tempo.time, tempo.mspq) for tempo in score.tempos if tempo.mspq > 0)
    if not changes:
        return None
    end = max(score.end(), 1)
    edges = np.clip([0, *(time for time, _ in changes[1:]), end], 0, end)
    return round(60e6 * end / float(np.diff(edges) @ [float(mspq) for _, mspq in changes]), 3)


def _bars(score: Any, scale: float, end: int) -> list[Bar]:
    lengths = {0: 4 * BEAT}
    for metre in score.time_signatures:
        if metre.numerator > 0 and 0 < metre.denominator <= 64 and 0 <= metre.time * scale <= end:
            lengths[round(metre.time * scale)] = 4 * BEAT * metre.numerator // metre.denominator
    changes = sorted(lengths)
    starts: list[int] = []
    for change, until in zip(changes, [*changes[1:], end + 1], strict=True):
        stretch = range(change, until, lengths[change])
        require_at_most(len(starts) + len(stretch), MAX_BARS, "bars")
        starts += stretch
    return [Bar(start, number) for number, start in enumerate(starts, 1)]
