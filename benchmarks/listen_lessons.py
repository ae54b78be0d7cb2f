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
from plangate.audio.partials import FRAMES_A_SECOND, RATE, partials

SECONDS = 8
FRAMES = SECONDS * FRAMES_A_SECOND
# General MIDI programs that carry tunes. Strings, brass, reeds and pipes come up twice as often.
PROGRAMS = (0, 0, 1, 4, 6, 8, 9, 10, 11, 12, 13, 15, 16, 19, *range(21, 31), 45, 46, 80, 81, 82, 85, 104, 105)
PROGRAMS += (
    107,
    109,
    110,
    111,
    *2 * (40, 41, 42, 48, 49, 52, 53, *range(56, 58), *range(59, 62), *range(64, 76)),
)
MOVES = (0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 7, 8, 9, 12)


class Line(NamedTuple):
    notes: list[band.Note]
    sound: np.ndarray


class Lesson(NamedTuple):
    spectra: np.ndarray
    truth: np.ndarray


def lessons(soundfonts: Sequence[Path], count: int, rng: np.random.Generator) -> Iterator[Lesson]:
    lines = [line for font in soundfonts for _ in range(12) for line in _lines(font, rng)]
    real = [band.decode(path) for path in band.wesnoth("tune")]
    played = [band.fluidsynth(piece, 45, rng.choice(soundfonts)) for piece in band.openmsx("tune")]
    for font in 8 * list(soundfonts):
        played.append(band.play(band.accompany(20, rng.uniform(0.35, 0.9), rng.integers(12), rng), font))
    for _ in range(count):
        line = lines[rng.integers(len(lines))]
        backings = real if rng.random() < 0.55 else played
        backing = _excerpt(backings[rng.integers(len(backings))], rng)
        if backings is played:
            backing = _in_a_room(backing, rng)
        shift = int(rng.integers(-2, 3))
        sound, speed = _performed(line.sound, shift, rng)
        level = rng.uniform(-14, 3) if rng.random() < 0.93 else rng.uniform(3, 30)
        mixed = band.mix(backing, _in_a_room(sound, rng), 0, level).astype(np.float32)
        yield Lesson(partials([mixed / mixed.std() / 10])[:, :, :FRAMES], _truth(line.notes, shift, speed))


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
    notes, now, pitch = [], rng.uniform(0, 0.5), round(centre)
    while now < SECONDS + 1:
        gap = unit * rng.choice([1, 1, 1, 1, 2, 2, 2, 3, 4, 6])
        move = rng.choice(MOVES) * (1 if rng.normal(centre, 6) > pitch else -1)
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
    """Through a random tone control, and two times in three in a hall."""
    time = np.arange(2 * RATE) / RATE
    response = rng.normal(size=len(time)) * 10 ** (-3 * time / rng.uniform(0.6, 2.8))
    response *= rng.choice([0, 1, 1]) * 10 ** (rng.uniform(-12, 4) / 20) / np.linalg.norm(response)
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
