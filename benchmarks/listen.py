"""Measure the search for hooks in audio, on material that set no weight and no bar. Needs fluidsynth.

python -m benchmarks.listen DATA [PART ...]
"""

import argparse
import difflib
import itertools
import os
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile

from benchmarks import band
from benchmarks.hook_plants import Hook, Material, Plant, Played
from plangate.audio.extract import extract_hook
from plangate.audio.hooks import Bar, Heard, find_hook
from plangate.audio.partials import RATE
from plangate.audio.read import excerpts
from plangate.audio.salience import Recording, hear, hear_samples
from plangate.melody import Melody
from plangate.melody.score import read_score

ROUND_2 = Melody((62, 66, 69, 78, 71, 69), (0, 1, 1.5, 2, 4, 5), (1, 0.5, 0.5, 2, 1, 3))
LONG, SHORT = (8, 8, 10, 12, 16), (5, 6, 6, 7)
BLUPI_SECONDS = 180

Tally = defaultdict[str, list[bool]]


def both_ways(hook: Hook) -> dict[str, Melody]:
    return {"notes and rhythm": hook.melody, "notes alone": Melody(hook.melody.pitches)}


def hooks_of(material: Material, sizes: Iterable[int], count: int) -> list[Hook]:
    return [material.hook(size) for size in itertools.islice(itertools.cycle(sizes), count)]


def is_plant(heard: Heard, played: Played, plant: Plant) -> bool:
    in_key = (heard.transposition - played.shift) % 12 == 0
    return in_key and heard.start < plant.end and plant.start < heard.end


def show(tally: Tally) -> None:
    for name, outcomes in sorted(tally.items()):
        print(f"  {name}: {sum(outcomes)} of {len(outcomes)} ({np.mean(outcomes):.1%})", flush=True)


def plants(material: Material) -> None:
    """Planted hooks found, in the right key and place. No tempo is given."""
    tally: Tally = defaultdict(list)
    groups = [("8 to 16", LONG, level, 80 if level >= -3 else 40) for level in (0, -3, -6, -9)]
    for notes, sizes, level, count in [*groups, ("5 to 7", SHORT, -3, 48), ("8 to 16", LONG, None, 24)]:
        for played in material.play(hooks_of(material, sizes, count)):
            plant = (
                material.in_dense_arrangement(played)
                if level is None
                else material.in_real_music(played, level)
            )
            recording = hear_samples([plant.sound])
            where = "dense arrangement" if level is None else f"{level} dB"
            for way, melody in both_ways(played.hook).items():
                found = [
                    one
                    for one in find_hook(recording, melody, bar=Bar.LENIENT)
                    if is_plant(one, played, plant)
                ]
                tally[f"lenient, {way}"].append(bool(found))
                found = [one for one in find_hook(recording, melody) if is_plant(one, played, plant)]
                tally[f"{notes} notes, {where}, {way}"].append(bool(found))
    show(tally)


def unrelated(material: Material) -> None:
    """Unrelated pairs of a hook and a whole track that are flagged."""
    tally: Tally = defaultdict(list)
    searching = seconds = 0.0
    for sound in material.unrelated():
        recording = hear_samples([sound])
        for index, hook in enumerate(hooks_of(material, LONG + SHORT, 36)):
            notes = "8 to 16" if len(hook.melody.pitches) >= 8 else "5 to 7"
            for way, melody in both_ways(hook).items():
                began = time.process_time()
                tally[f"{notes} notes, {way}"].append(bool(find_hook(recording, melody)))
                searching, seconds = searching + time.process_time() - began, seconds + len(sound) / RATE
                if index < 9:
                    tally[f"lenient, {way}"].append(bool(find_hook(recording, melody, bar=Bar.LENIENT)))
    show(tally)
    print(f"  one search: {1000 * searching / (seconds / 60):.1f} ms of CPU for each minute of audio")


def quotations(material: Material) -> None:
    """With four notes licensed: four-note quotations that are flagged, and whole hooks that are."""
    tally: Tally = defaultdict(list)
    hooks = hooks_of(material, (6, 6, 8), 60)
    for name, tunes in {"quotation": [material.quotation(hook, 4) for hook in hooks], "whole": hooks}.items():
        for hook, played in zip(hooks, material.play(tunes), strict=True):
            recording = hear_samples([material.in_real_music(played, 0).sound])
            for way, melody in both_ways(hook).items():
                tally[f"{name}, {way}"].append(bool(find_hook(recording, melody, licensed=4)))
    show(tally)


def round_2(material: Material) -> None:
    """Round 2's cell in sets of three dense arrangements, with four notes licensed. A pair needs either render."""
    tally: Tally = defaultdict(list)
    heard = defaultdict(list)
    for level in (0, -3, -6):
        for played in material.play([Hook(ROUND_2, tempo) for tempo in (72, 96, 120) * 4]):
            plant = material.in_dense_arrangement(played, level)
            recording = hear_samples([plant.sound])
            for way, melody in both_ways(played.hook).items():
                found = find_hook(recording, melody, licensed=4)
                heard[f"{level} dB, {way}"].append(any(is_plant(one, played, plant) for one in found))
    for name, found in heard.items():
        tally[f"renders, {name}"] = found
        tally[f"sets with 3 of 3 pairs, {name}"] = list(np.reshape(found, (-1, 3)).sum(axis=1) >= 2)
    show(tally)


def blupi_opening(midi: Path) -> tuple[Hook, Recording]:
    """The first twelve notes of the melody that plangate reads from the MIDI file, and the recording's start."""
    score = read_score(midi)
    with excerpts(midi.with_suffix(".ogg")) as excerpt:
        recording = hear_samples([excerpt(0, BLUPI_SECONDS, RATE)])
    return Hook(band.excerpt(score.melody, 0, 12), score.tempo), recording


def blupi(_: Material) -> None:
    """Each Planet Blupi hook in the first three minutes of its own recording, and of the nine others."""
    tally: Tally = defaultdict(list)
    pieces = {midi.stem: blupi_opening(midi) for midi in sorted(band.BLUPI.glob("*.mid"))}
    for (track, (_, recording)), (name, (hook, _)) in itertools.product(pieces.items(), repeat=2):
        for (way, melody), bar in itertools.product(both_ways(hook).items(), Bar):
            found = find_hook(recording, melody, hook.tempo, bar)
            if track == name:
                tally[f"own and in key, {bar.value}, {way}"].append(
                    any(not one.transposition for one in found)
                )
            else:
                tally[f"others, {bar.value}, {way}"].append(bool(found))
    show(tally)


def extraction(material: Material) -> None:
    """A hook stated three times at 0 dB in a minute of real music: extracted hooks that hold its pitches."""
    tally: Tally = defaultdict(list)
    for played in material.play(hooks_of(material, LONG, 40)):
        sound = material.excerpt(60)
        for start in (4, 23, 42):
            sound = band.mix(sound, played.sound, start * RATE, 0)
        extracted = extract_hook(hear_samples([sound]))
        shared = _shared_run(played.hook.melody, extracted.melody) if extracted else 0
        for least in (5, 6, 8):
            tally[f"a run of {least} of its notes"].append(shared >= least)
    show(tally)


def _shared_run(one: Melody, other: Melody) -> int:
    ours, theirs = (np.diff(melody.pitches).tolist() for melody in (one, other))
    return 1 + difflib.SequenceMatcher(None, ours, theirs).find_longest_match().size


def hour(_: Material) -> None:
    """An hour of audio: its analysis, then one hook's search."""
    sound, rate = soundfile.read(band.wesnoth("test")[0], frames=60 * 44100, dtype="int16")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLANGATE_CACHE_DIR"] = folder
        with soundfile.SoundFile(Path(folder, "hour.wav"), "w", rate, sound.shape[1]) as file:
            for _minute in range(60):
                file.write(sound)
        tracemalloc.start()
        for cache in ("empty", "warm"):
            began = time.process_time()
            find_hook(hear(Path(file.name))[0], ROUND_2)
            print(f"  {cache} cache: {3600 / (time.process_time() - began):.0f} times real time")
        print(f"  peak of allocated memory: {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MiB")
        tracemalloc.stop()


PARTS = {part.__name__: part for part in (plants, unrelated, quotations, round_2, blupi, extraction, hour)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds game-melodies.jsonl.gz and arrangements/"
    )
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--split", choices=band.SPLITS, default="test")
    options = parser.parse_args()
    for name in options.parts:
        print(PARTS[name].__doc__)
        PARTS[name](Material(options.data, options.split, 1 + list(PARTS).index(name)))


if __name__ == "__main__":
    main()
