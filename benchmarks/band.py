"""Melodies played by fluidsynth, alone or in a dense arrangement, for the audio benchmarks."""

import gzip
import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import symusic

from plangate.audio.partials import RATE
from plangate.audio.read import stream
from plangate.melody import Melody

SOUNDFONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")
WESNOTH = Path("/usr/share/games/wesnoth/1.16/data/core/music")
BLUPI = Path("/usr/share/planetblupi/music")
OPENMSX = Path("/usr/share/games/openttd/baseset/openmsx")
LEADS = {
    "piano": 0,
    "vibraphone": 11,
    "guitar": 24,
    "violin": 40,
    "strings": 48,
    "choir": 52,
    "trumpet": 56,
    "horn": 60,
    "saxophone": 65,
    "oboe": 68,
    "clarinet": 71,
    "flute": 73,
}
DRUMS = -1
SPLITS = ("tune", "test")


class Note(NamedTuple):
    start: float
    seconds: float
    pitch: int
    velocity: int = 100


class Part(NamedTuple):
    program: int
    notes: Sequence[Note]


def fluidsynth(midi: Path, seconds: float, soundfont: Path = SOUNDFONT) -> np.ndarray:
    """The first `seconds` of a MIDI file, as mono samples at RATE."""
    score = symusic.Score(midi, ttype="second").clip(0, seconds, clip_end=True)
    return _play(score, soundfont)[: int(seconds * RATE)]


def play(parts: Sequence[Part], soundfont: Path = SOUNDFONT) -> np.ndarray:
    score = symusic.Score(480, ttype="second")
    for program, notes in parts:
        track = symusic.Track(program=max(program, 0), is_drum=program == DRUMS, ttype="second")
        for note in notes:
            track.notes.append(symusic.Note(*note, ttype="second"))
        score.tracks.append(track)
    return _play(score, soundfont)


def _play(score: symusic.Score, soundfont: Path) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        midi, wave = Path(folder, "in.mid"), Path(folder, "out.wav")
        score.dump_midi(midi)
        options = ["-niq", "-r", "22050", "-o", "synth.dynamic-sample-loading=1", "-O", "float", "-F", wave]
        subprocess.run(["fluidsynth", *options, soundfont, midi], check=True, capture_output=True)
        return decode(wave)


def decode(path: Path) -> np.ndarray:
    return np.concatenate(list(stream(path, RATE)))


def perform(melody: Melody, beat: float, shift: int, rng: np.random.Generator) -> list[Note]:
    """The melody as a player gives it: the pace sways by 6%, and each note is a little early or late."""
    beats = np.array([*melody.onsets, melody.onsets[-1] + melody.durations[-1]]) - melody.onsets[0]
    sway = 1 + 0.06 * np.sin(beats[:-1] * beat * 2 * np.pi / rng.uniform(3, 8) + rng.uniform(0, 7))
    gaps = np.diff(beats) * beat * sway
    starts = np.maximum(np.cumsum(gaps) - gaps + rng.normal(0, 0.012, len(gaps)), 0)
    held = np.minimum(np.array(melody.durations) * beat, gaps) * rng.uniform(0.75, 1)
    return [
        Note(float(start), float(seconds), pitch + shift, int(rng.integers(85, 112)))
        for start, seconds, pitch in zip(starts, held, melody.pitches, strict=True)
    ]


def accompany(seconds: float, beat: float, tonic: int, rng: np.random.Generator) -> list[Part]:
    """Pad, arpeggio, counter-melody, bass and drums on seeded chords, in the melody's own register."""
    scale = [
        48 + tonic % 12 + 12 * octave + step for octave in range(-1, 4) for step in (0, 2, 4, 5, 7, 9, 11)
    ]
    pad, arpeggio, counter, bass, drums = [], [], [], [], []
    for bar in np.arange(0, seconds, 4 * beat):
        root = int(rng.choice([0, 1, 3, 4, 5]))
        pad += [Note(bar, 4 * beat, scale[7 + root + step], 70) for step in (0, 2, 4, 7)]
        for half in range(8):
            start = bar + half * beat / 2
            arpeggio.append(Note(start, beat / 2, scale[7 + root + (0, 4, 7, 9, 11, 9, 7, 4)[half]], 72))
            drums += [Note(start, 0.1, drum, 80) for drum in ((36, 42), (42,), (38, 42), (42,))[half % 4]]
            if half % 2 == 0:
                bass.append(Note(start, beat * 0.9, scale[root], 90))
                counter.append(Note(start, beat, scale[9 + root + int(rng.integers(5))], 66))
    programs = [rng.choice(choices) for choices in ((48, 49, 52, 19), (46, 0, 25), (42, 60, 70), (32, 33))]
    voices = (pad, arpeggio, counter, bass)
    return [*(Part(int(p), notes) for p, notes in zip(programs, voices, strict=True)), Part(DRUMS, drums)]


def mix(host: np.ndarray, plant: np.ndarray, at: int, decibels: float) -> np.ndarray:
    """Add `plant` at sample `at`, `decibels` from the host's level over the same stretch."""
    mixed = host.copy()
    under = mixed[at : at + len(plant)]
    under += plant[: len(under)] * (10 ** (decibels / 20) * under.std() / plant.std())
    return mixed


def wesnoth(split: str) -> list[Path]:
    """Every other long track: the two splits share none."""
    tracks = [path for path in sorted(WESNOTH.glob("*.ogg")) if soundfile.info(path).duration > 70]
    return half(tracks, split)


def openmsx(split: str) -> list[Path]:
    return half(sorted(OPENMSX.glob("*.mid")), split)


def half(items: list, split: str) -> list:
    return items[SPLITS.index(split) :: 2]


def game_melodies(data: Path) -> list[Melody]:
    with gzip.open(data / "game-melodies.jsonl.gz", "rt") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        Melody(tuple(row["pitches"]), tuple(row["onsets"]), (*np.diff(row["onsets"]).tolist(), 1.0))
        for row in rows
    ]


def excerpt(melody: Melody, first: int, count: int) -> Melody:
    return Melody(*(field[first : first + count] for field in melody))
