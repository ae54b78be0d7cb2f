"""Made-up recordings, and the changes that a producer makes to a slice of one."""

import functools

import numpy as np
import scipy.fft
import soundfile
import soxr

RATE = 12_000


@functools.cache
def voice(seed, seconds, lowest=55):
    """One instrument playing random notes, each with its own tuning, vibrato and colour."""
    rng = np.random.default_rng([seed, lowest])
    audio = np.zeros(round((seconds + 1) * RATE), np.float32)
    at = 0
    while at < seconds * RATE:
        length = round(rng.uniform(0.15, 0.5) * RATE)
        time = np.arange(length + 1000) / RATE
        hertz = 440 * 2 ** ((rng.integers(lowest, lowest + 16) + rng.normal(0, 0.1) - 69) / 12)
        phase = (2 * np.pi * hertz * time + hertz / 1500 * np.sin(rng.uniform(25, 40) * time)).astype(
            np.float32
        )
        note = sum(rng.uniform(0.2, 1) / k * np.sin(k * phase) for k in range(1, min(int(5000 / hertz), 12)))
        note = note + rng.normal(0, 0.05, len(time))
        audio[at : at + len(time)] += note * np.minimum(time * 100, 1) * (1 - time / time[-1]) * 0.08
        at += length
    return audio[: round(seconds * RATE)]


def music(seed, seconds):
    return sum(voice(seed, seconds, lowest) for lowest in (40, 55, 67))


def cut(audio, start, end):
    return audio[round(start * RATE) : round(end * RATE)]


def planted(host, plant, start, level=-6):
    mix = host.copy()
    mix[round(start * RATE) :][: len(plant)] += plant * 10 ** (level / 20) * host.std() / plant.std()
    return mix


def varispeed(audio, speed):
    return soxr.resample(audio, RATE * speed, RATE)


def stretched(audio, tempo):
    """Overlap and add, taking each grain from near its place where it best continues the last."""
    size, hop, play = 600, 300, 120
    padded = np.pad(audio, (play, 3 * size))
    result, last = np.zeros(round(len(audio) / tempo) + size, np.float32), play - hop
    for at in range(0, len(result) - size, hop):
        near = round(at * tempo)
        last = (
            near + np.correlate(padded[near : near + size + 2 * play], padded[last + hop :][:size]).argmax()
        )
        result[at : at + size] += padded[last : last + size] * np.hanning(size)
    return result[:-size]


def shifted(audio, semitones):
    ratio = 2 ** (semitones / 12)
    return varispeed(stretched(audio, 1 / ratio), ratio)


def passed(audio, low, high):
    hertz = scipy.fft.rfftfreq(len(audio), 1 / RATE)
    return scipy.fft.irfft(scipy.fft.rfft(audio) * ((hertz >= low) & (hertz <= high)), len(audio))


def save(path, audio):
    soundfile.write(path, audio, RATE)
    return path
