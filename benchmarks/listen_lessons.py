"""What the network learns from: random lines, on many instruments and in many rooms, over other music.

The lines are random walks, so that no tune is learnt. The backings come from the tuning split, and the
soundfont of the benchmarks' plants is not among those used here.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.signal
import soxr

from benchmarks import band
from plangate.audio.network import LOWEST, PITCHES
from plangate.audio.partials import BINS_A_SEMITONE, FRAMES_A_SECOND, LOWEST_BIN, RATE, partials

SECONDS = 8
FRAMES = SECONDS * FRAMES_A_SECOND
# General MIDI programs that carry tunes. Bowed strings, voices, brass, reeds and pipes come up twice as often.
STRUCK = (0, 0, 1, 4, 6, *range(8, 14), 15, *range(24, 31), 45, 46, 104, 105, 107)
HELD = (16, 19, 21, 22, 23, 80, 81, 82, 85, 109, 110, 111)
SUNG = (40, 41, 42, 48, 49, 52, 53, 56, 57, 59, 60, 61, *range(64, 76))
PROGRAMS = STRUCK + HELD + 2 * SUNG
MAJOR = (0, 2, 4, 5, 7, 9, 11)
MOVES = (0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 7, 8, 9, 12)


class Line(NamedTuple):
    notes: list[band.Note]
    sound: np.ndarray


class Lesson(NamedTuple):
    spectra: np.ndarray
    truth: np.ndarray


def lessons(soundfonts: Sequence[Path], count: int, rng: np.random.Generator) -> Iterator[Lesson]:
    lines = [line for font in soundfonts for _ in range(10) for line in _lines(font, rng)]
    lines += [Line(notes, _synthesised(notes, rng)) for notes in (_walk(rng) for _ in range(100))]
    real = [band.decode(path) for path in band.wesnoth("tune")]
    played = _played_backings(soundfonts, rng)
    for _ in range(count):
        backings = real if rng.random() < 0.45 else played
        backing = _excerpt(backings[rng.integers(len(backings))], rng)
        if backings is played:
            backing = _in_a_room(backing, rng)
        line, shift = _in_harmony(lines, backing, rng)
        sound, speed = _performed(line.sound, shift, rng)
        level = rng.uniform(-13, 3) if rng.random() < 0.88 else rng.uniform(3, 60)
        mixed = band.mix(backing, _in_a_room(sound, rng), 0, level).astype(np.float32)
        yield Lesson(partials([mixed / mixed.std() / 10])[:, :, :FRAMES], _truth(line.notes, shift, speed))


def _played_backings(soundfonts: Sequence[Path], rng: np.random.Generator) -> list[np.ndarray]:
    played = [band.fluidsynth(piece, 45, rng.choice(soundfonts)) for piece in band.openmsx("tune")]
    for font in 8 * [*soundfonts, None, None]:
        parts = band.accompany(16, rng.uniform(0.35, 0.9), rng.integers(12), rng)
        if font:
            played.append(band.play(parts, font))
        else:
            voices = [parts[0], *(part for part in parts[1:4] if rng.random() < 0.6)]
            played.append(sum(_synthesised(voice.notes, rng, 16) for voice in voices))
    return played


def _in_harmony(lines: Sequence[Line], backing: np.ndarray, rng: np.random.Generator) -> tuple[Line, int]:
    """A real tune shares its notes with its accompaniment, which hides them. So, mostly, does the line chosen."""
    peaks = partials([backing])[0, ::BINS_A_SEMITONE, :FRAMES].astype(np.float32)
    classes = peaks.reshape(-1, 12, FRAMES).sum(axis=0)[(np.arange(PITCHES) + LOWEST - LOWEST_BIN) % 12]
    choices = [
        (lines[rng.integers(len(lines))], int(rng.integers(-2, 3))) for _ in range(rng.choice([1, 8, 30]))
    ]
    return max(choices, key=lambda one: classes[_truth(one[0].notes, one[1], 2 ** (one[1] / 12))[0]].mean())


def _synthesised(
    notes: Sequence[band.Note], rng: np.random.Generator, seconds: int = SECONDS + 3
) -> np.ndarray:
    """A plain oscillator, from a sine to a sawtooth."""
    harmonics = np.arange(1, rng.choice([1, 2, 3, 5, 8, 12]) + 1)
    strengths = harmonics ** -rng.uniform(0.5, 2) * np.where(harmonics % 2, 1, rng.choice([0, 1, 1, 1]))
    attack, decay = np.exp(rng.uniform(np.log(0.003), np.log(0.08))), rng.choice([0, 0.5, 2, 4])
    sound = np.zeros(seconds * RATE, np.float32)
    for note in notes:
        under = sound[int(note.start * RATE) :][: int(note.seconds * RATE)]
        time = np.arange(len(under), dtype=np.float32) / RATE
        hertz = (440 * 2 ** ((note.pitch - 69) / 12) * harmonics).astype(np.float32)
        wave = strengths * (hertz < RATE / 2) @ np.sin(2 * np.pi * hertz[:, None] * time)
        under += (
            wave
            * np.minimum(1, np.minimum(time / attack, (note.seconds - time) / 0.02))
            * np.exp(-decay * time)
        )
    return sound


def _lines(soundfont: Path, rng: np.random.Generator) -> list[Line]:
    """One run of fluidsynth plays a line on each of its fifteen channels in turn."""
    spacing = SECONDS + 3
    walks = [_walk(rng) for _ in range(15)]
    parts = [
        band.Part(int(rng.choice(PROGRAMS)), [n._replace(start=n.start + turn * spacing) for n in notes])
        for turn, notes in enumerate(walks)
    ]
    sound = band.play(parts, soundfont)
    lines = [
        Line(notes, sound[turn * spacing * RATE :][: spacing * RATE]) for turn, notes in enumerate(walks)
    ]
    return [line for line in lines if line.sound.std() > 1e-4]


def _walk(rng: np.random.Generator) -> list[band.Note]:
    centre, unit = np.clip(rng.normal(69, 9), 48, 90), np.exp(rng.uniform(np.log(0.1), np.log(0.5)))
    hold = rng.choice([0.5, 0.8, 0.95, 1, 1, 1.05])
    tonic, in_key = rng.integers(12), rng.random() < 0.8
    notes, now, pitch = [], rng.uniform(0, 0.5), round(centre)
    while now < SECONDS + 1:
        gap = unit * rng.choice([1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 6])
        move = rng.choice(MOVES) * (1 if rng.normal(centre, 6) > pitch else -1)
        if in_key and (pitch + move - tonic) % 12 not in MAJOR:
            move += rng.choice([-1, 1])
        pitch = int(np.clip(pitch + move, LOWEST + 2, LOWEST + PITCHES - 3))
        if notes and notes[-1].pitch == pitch:
            notes[-1] = notes[-1]._replace(seconds=min(notes[-1].seconds, now - notes[-1].start - 0.01))
        if rng.random() < 0.93:
            notes.append(band.Note(now, gap * hold, pitch, int(rng.integers(75, 116))))
        now += gap
    return notes


def _performed(sound: np.ndarray, shift: int, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """Transposed by its speed, a little out of tune, and sometimes with vibrato."""
    speed = 2 ** ((shift + rng.normal(0, 0.06)) / 12)
    fine = soxr.resample(sound, RATE, 4 * RATE, "LQ")
    time = np.arange(SECONDS * RATE) / RATE
    hertz, depth = rng.uniform(4.5, 7), rng.choice([0, 0, rng.uniform(0, 0.025)])
    time += depth * np.sin(2 * np.pi * hertz * time) / (2 * np.pi * hertz)
    return np.interp(time * speed * 4 * RATE, np.arange(len(fine)), fine, right=0), speed


def _excerpt(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    while True:
        piece = sound[rng.integers(len(sound) - 12 * RATE) :][: 12 * RATE]
        piece = soxr.resample(piece, RATE * 2 ** (rng.integers(-3, 5) / 12), RATE)[: SECONDS * RATE]
        if piece.std() > 1e-4:
            return piece


def _in_a_room(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Through a random tone control, and half the time in a hall."""
    time = np.arange(2 * RATE) / RATE
    response = rng.normal(size=len(time)) * 10 ** (-3 * time / rng.uniform(0.6, 2.8))
    response *= rng.integers(2) * 10 ** (rng.uniform(-12, 4) / 20) / np.linalg.norm(response)
    response[0] = 1
    response = scipy.signal.lfilter([1, rng.uniform(-0.6, 0.6)], [1, rng.uniform(-0.7, 0.2)], response)
    return scipy.signal.fftconvolve(sound, response)[: len(sound)]


def _truth(notes: list[band.Note], shift: int, speed: float) -> np.ndarray:
    truth = np.zeros((2, PITCHES, FRAMES), bool)
    for note in notes:
        start, end = (round(t / speed * FRAMES_A_SECOND) for t in (note.start, note.start + note.seconds))
        row = note.pitch + shift - LOWEST
        truth[0, row, start : end + 1] = True
        truth[1, row, start : start + 2] = True
    return truth
