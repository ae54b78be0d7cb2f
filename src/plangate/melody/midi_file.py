"""Open a standard MIDI file, whole or not at all. symusic decodes the events."""

import struct
from typing import Any, NamedTuple

import numpy as np
import symusic

from plangate.errors import UnreadableError
from plangate.melody.sheet import MAX_NOTES, MAX_PARTS, require_at_most
from plangate.melody.timing import Ticks

_CUT_SHORT = "the MIDI file is cut short; export it again"
_END = b"\xff\x2f"
_LONG_AFTER = 1 << 27
# symusic drops a note whose key is never let go. So each track gets a last event, `_LONG_AFTER` ticks on,
# which lets go of every key.
_RELEASE_ALL = (
    b"\xff\x01\0\xc0\x80\x80\0\xff\x01\0"
    + b"".join(bytes((0, 0x80 | channel, key, 0)) for channel in range(16) for key in range(128))
    + b"\0\xff\x2f\0"
)


class Track(NamedTuple):
    """The notes of one channel and sound."""

    name: str
    program: int
    drums: bool
    notes: Ticks
    """Four rows: onsets, durations, pitches and velocities."""


class MidiFile(NamedTuple):
    chunks: list[list[Track]]
    """What each of the file's own tracks holds."""
    tempos: list[Any]
    metres: list[Any]
    ticks_a_beat: int
    ticks_a_second: int
    """Not 0 when the file counts SMPTE time, which symusic refuses."""


def open_midi(data: bytes) -> MidiFile:
    start = data.find(b"MThd", 0, 256)
    if start < 0:
        raise UnreadableError("it is not a MIDI file: it has no MIDI header; export it again")
    if len(data) < start + 14:
        raise UnreadableError(_CUT_SHORT)
    size, _, count, division = struct.unpack_from(">IHHH", data, start + 4)
    ticks_a_second = (256 - (division >> 8)) * (division & 0xFF) if division & 0x8000 else 0
    if not division or division & 0x80FF == 0x8000:
        raise UnreadableError("the MIDI header gives no unit of time; export the file again")
    file, notes = MidiFile([], [], [], 480 if ticks_a_second else division, ticks_a_second), 0
    for events in _track_chunks(data, start + 8 + size, count):
        score = _decode(events)
        notes += score.note_num()
        require_at_most(notes, MAX_NOTES, "notes")
        file.chunks.append([_track(track, file.ticks_a_beat) for track in score.tracks if len(track.notes)])
        file.tempos.extend(score.tempos)
        file.metres.extend(score.time_signatures)
    return file


def _track_chunks(data: bytes, at: int, count: int) -> list[bytes]:
    """Each track's events, up to its end mark. symusic reads a file that ends early as a smaller one."""
    tracks: list[bytes] = []
    while len(tracks) < count or data.startswith(b"MTrk", at):
        end = at + 8 + int.from_bytes(data[at + 4 : at + 8])
        if end > len(data) or not data[at : at + 4].isalnum():
            raise UnreadableError(_CUT_SHORT)
        if data.startswith(b"MTrk", at):
            events = data[at + 8 : end].rstrip(b"\0")
            if not events.endswith(_END):
                raise UnreadableError(f"track {len(tracks) + 1} of the MIDI file has no end; export it again")
            tracks.append(events.removesuffix(_END))
            require_at_most(len(tracks), 10 * MAX_PARTS, "tracks")
        at = end
    return tracks


def _decode(events: bytes) -> Any:
    header = struct.pack(">4sIHHH4sI", b"MThd", 6, 1, 1, 480, b"MTrk", len(events) + len(_RELEASE_ALL))
    try:
        return symusic.Score.from_midi(header + events + _RELEASE_ALL, sanitize_data=True)
    except (RuntimeError, ValueError, IndexError, OverflowError):
        raise UnreadableError("the MIDI file is damaged; export it again") from None


def _track(track: Any, beat: int) -> Track:
    columns = track.notes.numpy()
    notes = np.array([columns[name] for name in ("time", "duration", "pitch", "velocity")], dtype=np.int64)
    if notes[:2].min() < 0:
        raise UnreadableError("the MIDI file's times overflow; export it again")
    notes[1, notes[1] >= _LONG_AFTER] = beat
    return Track(track.name, track.program, track.is_drum, notes)
