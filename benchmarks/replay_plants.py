"""Eight bars of a catalogue's melodies, played on other instruments inside real recordings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks import band
from benchmarks.hook_plants import Hook, Material, Plant
from plangate.audio.partials import RATE
from plangate.audio.read import excerpts
from plangate.audio.replays import Reference, recorded_reference
from plangate.audio.salience import hear_samples
from plangate.melody import Melody
from plangate.melody.score import read_score

HOST_SECONDS = 75
LEVELS = (-3, -6, -9, -12)
REFERENCE_SECONDS = 150


class Source(NamedTuple):
    """What a catalogue holds, and the tune that a player would take from it."""

    kind: str
    reference: Reference
    tune: Hook | None


class Case(NamedTuple):
    source: Source
    level: int
    plant: Plant


def scores(material: Material, count: int) -> list[Source]:
    """Whole game melodies, at a tempo that makes their usual note last 0.2 to 0.5 s."""
    sources = []
    for index in material.rng.permutation(len(material.melodies))[:count]:
        melody = material.melodies[index]
        tempo = 60 * np.median(melody.durations) / material.rng.uniform(0.2, 0.5)
        sources.append(Source("score", Reference(f"score {index}", melody, tempo), Hook(melody, tempo)))
    return sources


def arranged(material: Material, sources: list[Source]) -> Iterator[Source]:
    """Recordings of the first minute of scores, with the lead as loud as its dense accompaniment."""
    hooks = [Hook(_within(s.tune.melody, 0, s.tune.tempo), s.tune.tempo) for s in sources]
    for source, played in zip(sources, material.play(hooks), strict=True):
        tune = played.hook.melody
        parts = band.accompany(
            len(played.sound) / RATE, 60 / played.hook.tempo, tune.pitches[-1] + played.shift, material.rng
        )
        recording = hear_samples([band.mix(band.play(parts), played.sound, 0, 0)])
        moved = played.hook._replace(
            melody=tune._replace(pitches=tuple(p + played.shift for p in tune.pitches))
        )
        yield Source("arranged", recorded_reference(source.reference.name, recording), moved)


def blupi(split: str) -> Iterator[Source]:
    """Planet Blupi's recordings; a player takes the tune from their MIDI files."""
    for midi in band.half(sorted(band.BLUPI.glob("*.mid")), split):
        score = read_score(midi)
        with excerpts(midi.with_suffix(".ogg")) as excerpt:
            recording = hear_samples([excerpt(0, REFERENCE_SECONDS, RATE)])
        tune = _within(score.melody, 0, REFERENCE_SECONDS * score.tempo / 60)
        yield Source("Planet Blupi", recorded_reference(midi.stem, recording), Hook(tune, score.tempo))


def replayed(material: Material, sources: list[Source], count: int) -> Iterator[Case]:
    """1 to 3 semitones from the reference, give or take octaves, at 0.88 to 1.12 of its tempo."""
    rng = material.rng
    chosen = [sources[index % len(sources)] for index in range(count)]
    hooks = [_eight_bars(source.tune, rng) for source in chosen]
    shifts = [
        int(rng.choice([-3, -2, -1, 1, 2, 3])) + 12 * round((69 - np.mean(h.melody.pitches)) / 12)
        for h in hooks
    ]
    levels = rng.permutation(count) % len(LEVELS)
    for source, level, played in zip(chosen, levels, material.play_at(hooks, shifts), strict=True):
        yield Case(source, LEVELS[level], material.in_real_music(played, LEVELS[level], HOST_SECONDS))


def _eight_bars(tune: Hook, rng: np.random.Generator) -> Hook:
    """32 beats, or 30 s if that is less, with at least 16 notes and five pitches where the tune has such a passage."""
    for start in [*rng.choice(tune.melody.onsets, 50), tune.melody.onsets[0]]:
        passage = _within(tune.melody, start, min(32, tune.tempo / 2))
        fits = start + min(32, tune.tempo / 2) <= tune.melody.onsets[-1] + 4
        if fits and len(passage.pitches) >= 16 and len(set(passage.pitches)) >= 5:
            break
    last = min(passage.durations[-1], 2)
    return Hook(
        passage._replace(durations=(*passage.durations[:-1], last)), tune.tempo * rng.uniform(0.88, 1.12)
    )


def _within(melody: Melody, start: float, beats: float) -> Melody:
    first, last = np.searchsorted(melody.onsets, [start, start + beats])
    return band.excerpt(melody, first, max(last - first, 1))
