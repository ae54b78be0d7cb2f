"""Hooks planted in real recordings, and recordings that are unrelated to them, in two separate splits."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import band
from plangate.audio.partials import RATE
from plangate.melody import Melody

HOST_SECONDS = 30
DENSE_LEVEL = -5


class Hook(NamedTuple):
    melody: Melody
    tempo: float


class Played(NamedTuple):
    hook: Hook
    shift: int
    lead: str
    sound: np.ndarray


class Plant(NamedTuple):
    start: float
    end: float
    sound: np.ndarray


class Material:
    """Every other Wesnoth track, OpenMSX piece and game melody: the two splits share none."""

    def __init__(self, data: Path, split: str, seed: int) -> None:
        self.split = split
        self.songs = band.half(sorted((data / "arrangements").glob("*.mid")), split)[:8]
        self.rng = np.random.default_rng([seed, band.SPLITS.index(split)])
        self.melodies = band.half(band.game_melodies(data), split)

    @functools.cached_property
    def hosts(self) -> list[np.ndarray]:
        return [band.decode(path) for path in band.wesnoth(self.split)]

    def hook(self, notes: int) -> Hook:
        """A passage near a melody's start that a lead could play: four pitches or more, in at most 14 s."""
        while True:
            melody = self.melodies[self.rng.integers(len(self.melodies))]
            hook = band.excerpt(melody, int(self.rng.integers(40)), notes)
            if len(hook.pitches) < notes or len(set(hook.pitches)) < 4 or np.ptp(hook.pitches) > 19:
                continue
            tempo = self.rng.uniform(70, 150)
            seconds = np.array(hook.durations) * 60 / tempo
            if seconds.min() >= 0.12 and seconds.max() <= 3 and seconds.sum() <= 14:
                return Hook(hook, tempo)

    def quotation(self, hook: Hook, notes: int) -> Hook:
        """The hook's first `notes` notes, going on as another tune does: none of the next three is the hook's."""
        while True:
            other = self.hook(8).melody
            rest = np.array(other.pitches[1:]) - other.pitches[0] + hook.melody.pitches[notes - 1]
            if all(one != own for one, own in zip(rest[:3], hook.melody.pitches[notes:], strict=False)):
                durations = (*hook.melody.durations[:notes], *np.clip(other.durations[1:], 0.5, 2).tolist())
                onsets = tuple((np.cumsum(durations) - durations).tolist())
                return hook._replace(
                    melody=Melody((*hook.melody.pitches[:notes], *rest.tolist()), onsets, durations)
                )

    def play(self, hooks: list[Hook]) -> list[Played]:
        """Each hook on one of twelve instruments, between C4 and F5."""
        shifts = [int(self.rng.integers(60, 78) - np.mean(hook.melody.pitches)) for hook in hooks]
        return self.play_at(hooks, shifts)

    def play_at(self, hooks: list[Hook], shifts: list[int]) -> list[Played]:
        """One run of fluidsynth plays all the hooks in turn."""
        leads = [list(band.LEADS)[index] for index in self.rng.permutation(len(hooks)) % len(band.LEADS)]
        parts: dict[str, list[band.Note]] = {lead: [] for lead in leads}
        places, at = [], 0.0
        for hook, lead, shift in zip(hooks, leads, shifts, strict=True):
            notes = band.perform(hook.melody, 60 / hook.tempo, shift, self.rng)
            parts[lead] += [note._replace(start=note.start + at) for note in notes]
            end = at + notes[-1].start + notes[-1].seconds + 0.3
            places.append(slice(int(at * RATE), int(end * RATE)))
            at = end + 1.5
        sound = band.play([band.Part(band.LEADS[lead], notes) for lead, notes in parts.items()])
        return [Played(*one, sound[place]) for *one, place in zip(hooks, shifts, leads, places, strict=True)]

    def excerpt(self, seconds: int) -> np.ndarray:
        host = self.hosts[self.rng.integers(len(self.hosts))]
        return host[self.rng.integers(max(len(host) - seconds * RATE, 1)) :][: seconds * RATE]

    def in_real_music(self, played: Played, decibels: float, seconds: int = HOST_SECONDS) -> Plant:
        host = self.excerpt(seconds)
        return _plant(host, played, self.rng.uniform(2, (len(host) - len(played.sound)) / RATE - 2), decibels)

    def in_dense_arrangement(self, played: Played, decibels: float = DENSE_LEVEL) -> Plant:
        beat, tonic = 60 / played.hook.tempo, played.hook.melody.pitches[-1] + played.shift
        backing = band.play(band.accompany(24, beat, tonic, self.rng))
        return _plant(backing, played, 8 * beat, decibels)

    def unrelated(self) -> Iterator[np.ndarray]:
        """The Wesnoth tracks whole, then 80 s of each OpenMSX piece and of eight POP909 songs."""
        yield from self.hosts
        yield from (band.fluidsynth(piece, 80) for piece in band.openmsx(self.split) + self.songs)


def _plant(host: np.ndarray, played: Played, start: float, decibels: float) -> Plant:
    mixed = band.mix(host, played.sound, int(start * RATE), decibels)
    return Plant(start, start + len(played.sound) / RATE, mixed)
