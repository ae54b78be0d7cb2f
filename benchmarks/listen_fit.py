"""Derive the weights and bars in `plangate/audio/scales.json` from the tuning split, and write them there.

python -m benchmarks.listen_fit DATA
"""

import argparse
import itertools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import replay_plants
from benchmarks.hook_plants import Hook, Material, Played
from plangate.audio import replays
from plangate.audio.hooks import beats_to_try
from plangate.audio.partials import FRAMES_A_SECOND, RATE
from plangate.audio.salience import Recording, hear_samples
from plangate.audio.sighting import sightings
from plangate.audio.signs import SCALES, Sighting, Signs
from plangate.audio.steps import steps_of, transposition

SIZES = (4, 5, 6, 6, 8, 8, 8, 10, 12, 16, 7)
LEVELS = (0, -3, -3, -6, -9)
PLANTS = 510
PAIRS_A_TRACK = 55
# The share of unrelated pairs that stay under the strict and the lenient bar.
HOOK_QUANTILES = {"free": (0.995, 0.85), "rhythm": (0.997, 0.85)}
# How far the high and the medium bar of a replay stand above all but the best two accidents.
REPLAY_MARGINS = (4.5, 2.0)


class Examples(NamedTuple):
    """For one kind of search: the signs of each plant, and of the best few places in each unrelated pair."""

    planted: list[Signs]
    unrelated: list[list[Signs]]


def places(recording: Recording, hook: Hook, search: str) -> list[Sighting]:
    beats = beats_to_try(None) if search == "rhythm" else ()
    return list(itertools.islice(sightings(recording, steps_of(hook.melody), beats), 3))


def is_plant(sighting: Sighting, played: Played, start: float) -> bool:
    second, first = steps_of(played.hook.melody)[1], played.hook.melody.onsets[0]
    due = start + (second.onset - first) * 60 / played.hook.tempo
    return abs(sighting.path.frames[1] / FRAMES_A_SECOND - due) < 0.6


def hook_examples(material: Material, unrelated: list[Recording]) -> dict[str, Examples]:
    examples = {search: Examples([], []) for search in ("free", "rhythm")}
    sizes = itertools.cycle(SIZES)
    for index, played in enumerate(material.play([material.hook(next(sizes)) for _ in range(PLANTS)])):
        if index % 6:
            plant = material.in_real_music(played, LEVELS[index % len(LEVELS)], 20)
        else:
            plant = material.in_dense_arrangement(played)
        recording = hear_samples([plant.sound])
        for search, found in examples.items():
            seen = places(recording, played.hook, search)
            found.planted.extend([one.signs for one in seen if is_plant(one, played, plant.start)][:1])
    for recording in unrelated:
        for hook in [material.hook(next(sizes)) for _ in range(PAIRS_A_TRACK)]:
            for search, found in examples.items():
                found.unrelated.append([one.signs for one in places(recording, hook, search)])
    return examples


def replay_examples(material: Material, unrelated: list[Recording]) -> Examples:
    scores = replay_plants.scores(material, 52)
    arranged = list(replay_plants.arranged(material, scores[40:]))
    sources = [*scores[:40], *arranged, *replay_plants.blupi(material.split)]
    examples = Examples([], [])
    for case in replay_plants.replayed(material, sources, 4 * len(sources)):
        around = slice(int((case.plant.start - 2) * RATE), int((case.plant.end + 2) * RATE))
        catalogue = replays.prepare([case.source.reference])
        recording = hear_samples([case.plant.sound[around]])
        ranked = replays.suspects(recording, catalogue, range(recording.frames))
        examples.planted.extend(one.signs for one in ranked if _moved_as_played(one))
    catalogue = replays.prepare([source.reference for source in sources])
    for recording in unrelated:
        for stretch in replays.stretches(recording):
            ranked = replays.suspects(recording, catalogue, stretch)
            examples.unrelated.append([one.signs for one in itertools.islice(ranked, replays.MISSES)])
    return examples


def _moved_as_played(suspect: replays.Suspect) -> bool:
    return 1 <= abs(transposition(suspect.steps, suspect.path.rows)) <= 3


def regress(examples: Examples) -> Signs:
    """Logistic regression by Newton's method, on standardised signs with a light ridge."""
    signs = np.array([*examples.planted, *itertools.chain.from_iterable(examples.unrelated)])
    truth = np.arange(len(signs)) < len(examples.planted)
    centre, spread = np.append(signs.mean(axis=0)[:-1], 0), signs.std(axis=0)
    spread[spread == 0] = 1
    standard = (signs - centre) / spread
    weights = np.zeros(len(centre))
    for _ in range(25):
        chance = 1 / (1 + np.exp(-standard @ weights))
        curvature = (standard.T * chance * (1 - chance)) @ standard + 0.5 * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, standard.T @ (chance - truth) + 0.5 * weights)
    weights /= spread
    weights[-1] -= weights @ centre
    return Signs(*weights.round(3).tolist())


def fitted(search: str, examples: Examples) -> dict:
    weights = regress(examples)
    best = sorted(max((np.dot(one, weights) for one in seen), default=-99) for seen in examples.unrelated)
    high, low = (
        best[-3] + np.array(REPLAY_MARGINS)
        if search == "replay"
        else np.quantile(best, HOOK_QUANTILES[search])
    )
    odds = np.array(examples.planted) @ weights
    print(
        f"{search}: of {len(odds)} plants sighted, {np.mean(odds >= high):.0%} and {np.mean(odds >= low):.0%} clear"
    )
    return {"weights": weights._asdict(), "high_bar": round(high, 2), "low_bar": round(low, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds game-melodies.jsonl.gz and arrangements/"
    )
    material = Material(parser.parse_args().data, "tune", 0)
    unrelated = [hear_samples([sound]) for sound in material.unrelated()]
    examples = hook_examples(material, unrelated) | {"replay": replay_examples(material, unrelated)}
    scales = {search: fitted(search, found) for search, found in examples.items()}
    SCALES.write_text(json.dumps(scales, indent=2) + "\n")


if __name__ == "__main__":
    main()
