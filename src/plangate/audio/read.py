"""Decode WAV, FLAC, OGG and MP3 a block at a time, and say what state a recording is in.

A file that can't be heard to its end is an error: a search of the part that survives would pass the rest
unheard. Silence and clipping are readable, so `inspect` reports them and the caller decides.
"""

import contextlib
import hashlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from plangate import cache
from plangate.errors import UnreadableError
from plangate.files import MIB, cause, require_file

Floats = NDArray[np.float32]
Excerpter = Callable[[float, float, float], Floats]

MAX_BYTES = 32 * 1024 * MIB
MAX_HOURS = 6
SILENT_PEAK = 10 ** (-60 / 20)
# A limiter touches full scale too, and a lossy decoder overshoots it, but only for a few samples.
CLIPPED_SHARE = 0.005
_FULL_SCALE = 0.99
_BLOCK_VALUES = 1 << 18
_MP3_SLACK = 16_384
# An MP3 frame borrows bits from those before it, so decoding starts this many samples early.
_RUN_UP = 16_384
_UNKNOWN_LENGTH = (1 << 63) - 1
# What a program that writes a WAV file to a pipe puts in the header, in place of a size.
_PLACEHOLDER_SIZES = {0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF}


class Condition(NamedTuple):
    """The state of a recording. `peak` is that of its mono mix, where full scale is 1."""

    seconds: float
    peak: float
    clipped_share: float

    @property
    def silent(self) -> bool:
        return self.peak < SILENT_PEAK

    @property
    def clipped(self) -> bool:
        return self.clipped_share >= CLIPPED_SHARE

    @property
    def remark(self) -> str | None:
        """What to tell the user, worded to follow the file's name; None when all is well."""
        if self.silent:
            return "it is silent (its mono mix never reaches -60 dB), so there is nothing to search"
        if self.clipped:
            return (
                f"it is clipped ({self.clipped_share:.1%} of its samples are at full scale), "
                "which can hide quiet material; render it at a lower level"
            )
        return None


class _Decoder(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # soundfile seeks after each read of a seekable file, which empties an MP3's bit reservoir.
        return False


def digest(path: Path) -> str:
    """Name a recording by its content, for cache keys."""
    with _opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stream(path: Path, rate: int) -> Iterator[Floats]:
    """Yield the mono mix at `rate`. A file that was cut short raises UnreadableError where it ends."""
    resampler = None
    for block, native_rate in _decode(path):
        resampler = resampler or soxr.ResampleStream(native_rate, rate, 1, dtype="float32")
        yield resampler.resample_chunk(_mono(block))
    if resampler:
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


@contextlib.contextmanager
def excerpts(path: Path) -> Iterator[Excerpter]:
    """Give a function of start and end in seconds, and a rate, that returns that much of the mono mix.

    Time outside the recording is silence. Damage goes unreported here, so `stream` the file first.
    """

    def excerpt(start: float, end: float, rate: float) -> Floats:
        # An MP3 decoder learns where the frames lie, so it is kept. Only a fresh OGG decoder seeks exactly.
        if kept.format == "MP3":
            return _excerpt(kept, start, end, rate)
        with _opened(path) as again, _decoder(again) as fresh:
            return _excerpt(fresh, start, end, rate)

    with _opened(path) as file, _decoder(file) as kept:
        yield excerpt


def inspect(path: Path) -> Condition:
    """Hear a recording to its end; the answer is cached by content."""
    name = cache.key("audio", "condition", digest(path))
    return Condition(*cache.remember_json(name, lambda: _measure(path)))


def _measure(path: Path) -> Condition:
    seconds = peak = 0.0
    clipped = values = 0
    for block, rate in _decode(path):
        seconds += len(block) / rate
        peak = max(peak, float(np.abs(_mono(block)).max()))
        clipped += int(np.count_nonzero(np.abs(block) >= _FULL_SCALE))
        values += block.size
    return Condition(seconds, peak, clipped / values)


def _excerpt(sound: _Decoder, start: float, end: float, rate: float) -> Floats:
    first, last = round(start * sound.samplerate), round(end * sound.samplerate)
    mono = np.zeros(last - first, np.float32)
    if max(first, 0) < min(last, sound.frames):
        # A file that doesn't state its length refuses a seek past its end.
        with contextlib.suppress(soundfile.LibsndfileError), _hushed():
            entry = sound.seek(max(first - _RUN_UP, 0))
            block = sound.read(last - entry, dtype="float32", always_2d=True)[max(first, 0) - entry :]
            mono[max(-first, 0) :][: len(block)] = _mono(block)
    resampled: Floats = soxr.resample(mono, sound.samplerate, rate)
    return resampled


def _mono(block: Floats) -> Floats:
    # Several times faster than a mean along the short axis.
    return sum(block.T[1:], block[:, 0]) / np.float32(block.shape[1])


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    require_file(path, MAX_BYTES)
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise UnreadableError(cause(error)) from None


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """The MP3 decoder prints "error" straight to stderr when it seeks, even in a file with no fault."""
    if sys.__stderr__ is None:
        yield
        return
    with os.fdopen(os.dup(2), "wb") as saved, Path(os.devnull).open("wb") as sink:
        try:
            os.dup2(sink.fileno(), 2)
            yield
        finally:
            os.dup2(saved.fileno(), 2)


def _decoder(file: io.BufferedReader) -> _Decoder:
    try:
        # By descriptor, since reads through Python would swallow Ctrl-C and look like the end of the file.
        with _hushed():
            return _Decoder(os.dup(file.fileno()))
    except soundfile.LibsndfileError:
        raise UnreadableError("it is not WAV, FLAC, OGG or MP3 audio, or its header is damaged") from None


def _decode(path: Path) -> Iterator[tuple[Floats, int]]:
    with _opened(path) as file, _decoder(file) as sound:
        frames = 0
        while len(block := _next_block(sound, frames)):
            frames += len(block)
            yield block, sound.samplerate
        if _cut_short(sound, file, frames):
            raise _truncated(frames / sound.samplerate)
        if not frames:
            raise UnreadableError("it holds no audio; export it again")


def _next_block(sound: _Decoder, frames: int) -> Floats:
    seconds = frames / sound.samplerate
    stated = sound.frames if sound.frames < _UNKNOWN_LENGTH else 0
    if max(frames, stated) > MAX_HOURS * 3600 * sound.samplerate:
        raise UnreadableError(f"it is longer than the limit of {MAX_HOURS} hours; split it")
    size = min(_BLOCK_VALUES // sound.channels, 4 * sound.samplerate)
    try:
        block: Floats = sound.read(size, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError:
        raise _truncated(seconds) from None
    if not np.isfinite(block).all():
        raise UnreadableError(f"it holds samples that are not numbers after {seconds:.0f} s; render it again")
    return block


def _truncated(seconds: float) -> UnreadableError:
    return UnreadableError(
        f"it is truncated or damaged: the audio breaks off after {seconds:.1f} s; export or copy it again"
    )


def _cut_short(sound: _Decoder, file: io.BufferedReader, frames: int) -> bool:
    if sound.format == "MP3":
        return _mp3_cut_short(file, frames, sound.frames)
    # libsndfile mends the length of a short WAV or OGG file, and says so only in its log.
    log = sound.extra_info
    if sound.format == "OGG":
        # Some encoders mark several closing pages as the last, and the decoder stops at the first of them.
        return sound.frames - frames > sound.samplerate / 2 or "ended unexpectedly" in log
    if size := re.search(r"^data : (\d+) \(should be (\d+)\)", log, re.MULTILINE):
        return int(size[1]) not in _PLACEHOLDER_SIZES and int(size[1]) > int(size[2]) + 1
    return "does not match value from 'ds64'" in log or frames < sound.frames < _UNKNOWN_LENGTH


def _mp3_cut_short(file: io.BufferedReader, frames: int, expected: int) -> bool:
    """Only a Xing or Info header states an MP3's length. Without one, `expected` is the decoder's guess."""
    rest = file.read(MIB)
    # The decoder stops at the expected length, even in joined files or where it guessed too low.
    if frames == expected and len(rest) > _MP3_SLACK and b"APETAGEX" not in rest:
        raise UnreadableError("its MP3 header understates its length, which hides its end; encode it again")
    file.seek(0)
    tag = file.read(10)
    tag_size = sum(byte << 7 * (3 - index) for index, byte in enumerate(tag[6:]))
    file.seek(10 + tag_size if tag.startswith(b"ID3") else 0)
    return frames < expected and re.search(b"Xing|Info", file.read(64)) is not None
