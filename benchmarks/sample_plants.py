"""Plant changed slices and replayed melodies in recordings. Needs ffmpeg, rubberband and fluidsynth."""

import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from benchmarks import band
from plangate.audio.replays import Reference

RATE = 44_100
HOST_SECONDS = 75
HOSTS_PER_SPLIT = 8
CHANGES = ("unchanged", "pitch", "tempo", "low-pass", "high-pass", "loop", "varispeed")
# Changes that producers also make, off the protocol's grid.
FURTHER_CHANGES = ("pitch and tempo", "pitch 3 or 4", "detuned", "any varispeed", "spliced tempo")
REPLAYED = "replayed melody"
REPLAYED_BEATS = 8 * 4
MELODIES = 40
LEVELS = (-3, -6, -9, -12)
# Below -50 dB an excerpt is a pause or the tail of a fade, and a level relative to it means nothing.
AUDIBLE = 10 ** (-50 / 20)


class Split(NamedTuple):
    catalogue: list[Path]
    tune: list[Path]
    test: list[Path]


class Case(NamedTuple):
    """One track to search. A clean one has the change "clean" and no reference."""

    file: str
    host: str
    host_start: float
    change: str = "clean"
    amount: float = 0
    level: int = 0
    reference: str = ""
    reference_start: float = 0
    reference_end: float = 0
    start: float = 0
    end: float = 0


def split(music: Path, seed: int) -> Split:
    """Draw the hosts from the tracks that are long enough; every other track is in the catalogue."""
    tracks = [path for path in sorted(music.glob("*.ogg")) if path.stem != "silence"]
    long = [path for path in tracks if seconds(path) > HOST_SECONDS + 5]
    hosts = random.Random(seed).sample(long, 2 * HOSTS_PER_SPLIT)
    catalogue = [path for path in tracks if path not in hosts]
    return Split(catalogue, hosts[:HOSTS_PER_SPLIT], hosts[HOSTS_PER_SPLIT:])


def melodies(data: Path, seed: int) -> list[Reference]:
    """The catalogue's scores: game melodies of more than eight bars, each given a tempo."""
    rng = random.Random(seed)
    long = [
        melody
        for melody in band.game_melodies(data)
        if melody.onsets[-1] - melody.onsets[0] > 2 * REPLAYED_BEATS
    ]
    return [
        Reference(f"melody {index}", melody, rng.uniform(90, 140))
        for index, melody in enumerate(rng.sample(long, MELODIES))
    ]


def case(
    folder: Path, hosts: list[Path], catalogue: list[Path] | list[Reference], kind: str, index: int
) -> Case:
    """Build a "clean", "plant", "further" or "replay" case in `folder`, or load an earlier run's."""
    track = folder / f"{kind}-{index:03}.mp3"
    record = track.with_suffix(".json")
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        rng = random.Random(f"{folder.name}/{track.name}")
        host = hosts[index % len(hosts)] if kind == "clean" else rng.choice(hosts)
        host_start, audio = excerpt(host, HOST_SECONDS, rng)
        built = Case(track.name, host.name, host_start)
        if kind == "replay":
            built = _replay(
                built._replace(change=REPLAYED, level=LEVELS[index % len(LEVELS)]), audio, catalogue, rng
            )
        elif kind != "clean":
            changes = CHANGES if kind == "plant" else FURTHER_CHANGES
            built = built._replace(change=changes[index % len(changes)], level=LEVELS[index % len(LEVELS)])
            built = _plant(built, audio, catalogue, rng)
        encode(audio, track)
        record.write_text(json.dumps(built._asdict()))
    return Case(**json.loads(record.read_text()))


def seconds(path: Path) -> float:
    return soundfile.info(path).duration


def rms(audio: np.ndarray) -> float:
    return float(np.sqrt(np.mean(audio**2)))


def excerpt(path: Path, length: float, rng: random.Random) -> tuple[float, np.ndarray]:
    while True:
        start = rng.uniform(0, seconds(path) - length)
        audio = _ffmpeg(["-ss", str(start), "-t", str(length), "-i", str(path)])
        if rms(audio) > AUDIBLE:
            return start, audio


def mix(host: np.ndarray, plant: np.ndarray, level: int, rng: random.Random) -> float:
    """Add `plant` to `host`, `level` dB from what the host plays at that moment; return its start."""
    while True:
        start = rng.randrange(len(host) - len(plant))
        under = host[start : start + len(plant)]
        if rms(under) > AUDIBLE:
            under += plant * (10 ** (level / 20) * rms(under) / rms(plant))
            return start / RATE


def encode(audio: np.ndarray, track: Path) -> None:
    audio = audio / max(1, np.abs(audio).max())
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-y",
        *_RAW,
        "-i",
        "-",
        "-b:a",
        "128k",
        "-compression_level",
        "7",
        str(track),
    ]
    subprocess.run(command, input=audio.astype(np.float32).tobytes(), check=True)


def _plant(built: Case, host: np.ndarray, catalogue: list[Path], rng: random.Random) -> Case:
    length = rng.uniform(1, 2.5) if built.change == "loop" else rng.uniform(3, 10)
    reference = rng.choice([path for path in catalogue if seconds(path) > 12])
    reference_start, audio = excerpt(reference, length, rng)
    amount = {
        "pitch": rng.choice([-2, -1, 1, 2]),
        "tempo": rng.uniform(0.9, 1.1),
        "varispeed": rng.choice([0.95, 1.05]),
    }.get(built.change, 0)
    if built.change in FURTHER_CHANGES:
        amount, audio = _changed_further(audio, built.change, rng)
    else:
        audio = _changed(audio, built.change, amount)
    start = mix(host, audio, built.level, rng)
    return built._replace(
        amount=amount,
        reference=reference.name,
        reference_start=reference_start,
        reference_end=reference_start + length,
        start=start,
        end=start + len(audio) / RATE,
    )


def _replay(built: Case, host: np.ndarray, catalogue: list[Reference], rng: random.Random) -> Case:
    while True:
        name, melody, tempo, *_ = rng.choice(catalogue)
        onsets = np.array(melody.onsets)
        first = rng.choice(np.flatnonzero(onsets <= onsets[-1] - REPLAYED_BEATS))
        bars = band.excerpt(melody, first, int(np.sum(onsets[first:] < onsets[first] + REPLAYED_BEATS)))
        # Eight bars of held notes or of a drone are no melody.
        if len(bars.pitches) >= 16 and len(set(bars.pitches)) >= 4:
            break
    shift, beat = rng.choice([-3, -2, -1, 1, 2, 3]), 60 / tempo / rng.uniform(0.88, 1.12)
    notes = band.perform(bars, beat, shift, np.random.default_rng(rng.getrandbits(32)))
    audio = soxr.resample(
        band.play([band.Part(rng.choice(list(band.LEADS.values())), notes)]), band.RATE, RATE
    )
    audio = audio[: round(REPLAYED_BEATS * beat * RATE), None]
    start = mix(host, audio, built.level, rng)
    return built._replace(amount=shift, reference=name, start=start, end=start + len(audio) / RATE)


def _changed(audio: np.ndarray, change: str, amount: float) -> np.ndarray:
    if change == "unchanged":
        return audio
    if change == "loop":
        return np.tile(audio, (4, 1))
    if change in ("pitch", "tempo"):
        return _rubberband(audio, f"--{change}", amount)
    effect = {
        "low-pass": "lowpass=1500,lowpass=1500",
        "high-pass": "highpass=500,highpass=500",
        "spliced tempo": f"atempo={amount}",
        "varispeed": f"asetrate={round(RATE * amount)}",
    }[change]
    return _ffmpeg([*_RAW, "-i", "-", "-af", effect], audio.tobytes())


def _changed_further(audio: np.ndarray, change: str, rng: random.Random) -> tuple[float, np.ndarray]:
    if change == "pitch and tempo":
        audio = _changed(audio, "tempo", rng.uniform(0.9, 1.1))
    effect, amount = {
        "pitch and tempo": ("pitch", rng.choice([-2, -1, 1, 2])),
        "pitch 3 or 4": ("pitch", rng.choice([-4, -3, 3, 4])),
        "detuned": ("pitch", rng.uniform(-0.8, 0.8)),
        "any varispeed": ("varispeed", rng.uniform(0.87, 1.15)),
        "spliced tempo": ("spliced tempo", rng.uniform(0.8, 1.25)),
    }[change]
    return amount, _changed(audio, effect, amount)


_RAW = ["-f", "f32le", "-ar", str(RATE), "-ac", "2"]


def _ffmpeg(arguments: list[str], data: bytes = b"") -> np.ndarray:
    command = ["ffmpeg", "-v", "error", *arguments, *_RAW, "-"]
    output = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    return np.frombuffer(output, np.float32).reshape(-1, 2).copy()


def _rubberband(audio: np.ndarray, option: str, amount: float) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.wav"), Path(folder, "after.wav")
        soundfile.write(before, audio / 2, RATE, "FLOAT")
        subprocess.run(["rubberband", option, str(amount), before, after], capture_output=True, check=True)
        return soundfile.read(after, dtype="float32")[0]
