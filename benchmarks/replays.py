"""Measure the search for replayed melodies, on material that set no weight and no bar. Needs fluidsynth and ffmpeg.

python -m benchmarks.replays DATA
"""

import argparse
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import band, replay_plants
from benchmarks.hook_plants import Material
from benchmarks.listen import Tally, show
from benchmarks.replay_plants import HOST_SECONDS, Case
from plangate.audio.partials import RATE
from plangate.audio.replays import Reference, Replay, find_replays, recorded_reference
from plangate.audio.salience import hear_samples

CLEAN_TRACKS = 32


def through_mp3(sound: np.ndarray) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        track = Path(folder, "track.mp3")
        raw = ["-f", "f32le", "-ar", str(RATE), "-ac", "1", "-i", "-"]
        data = (sound / max(1, np.abs(sound).max())).astype(np.float32).tobytes()
        subprocess.run(
            ["ffmpeg", "-v", "error", *raw, "-ar", "22050", "-b:a", "128k", track], input=data, check=True
        )
        return band.decode(track)


def is_hit(replay: Replay, case: Case) -> bool:
    named = replay.reference == case.source.reference.name
    return named and replay.start < case.plant.end and case.plant.start < replay.end


def measure(material: Material, catalogue: list[Reference], groups: list[tuple[list, int]]) -> None:
    tally: Tally = defaultdict(list)
    for sources, count in groups:
        for case in replay_plants.replayed(material, sources, count):
            found = find_replays(hear_samples([through_mp3(case.plant.sound)]), catalogue)
            hit = any(is_hit(replay, case) for replay in found)
            tally[f"found, {case.source.kind}"].append(hit)
            if case.source.kind == "score":
                tally[f"found, score, {case.level:3} dB"].append(hit)
            for replay in found:
                tally["precision"].append(is_hit(replay, case))
                tally[f"precision, {replay.confidence}"].append(is_hit(replay, case))
    spent = 0.0
    for _ in range(CLEAN_TRACKS):
        sound = through_mp3(material.excerpt(HOST_SECONDS))
        began = time.process_time()
        tally["clean tracks flagged"].append(bool(find_replays(hear_samples([sound]), catalogue)))
        spent += time.process_time() - began
    show(tally)
    notes = sum(len(reference.melody.pitches) for reference in catalogue)
    speed = CLEAN_TRACKS * HOST_SECONDS / spent
    print(f"  {len(catalogue)} references, {notes} notes: analysis and search at {speed:.0f} times real time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds game-melodies.jsonl.gz and arrangements/"
    )
    material = Material(parser.parse_args().data, "test", 1)
    scores = replay_plants.scores(material, 52)
    arranged, blupi = list(replay_plants.arranged(material, scores[40:])), list(replay_plants.blupi("test"))
    catalogue = [source.reference for source in (*scores[:40], *arranged, *blupi)]
    catalogue += [
        recorded_reference(path.stem, hear_samples([band.decode(path)])) for path in band.wesnoth("tune")
    ]
    measure(material, catalogue, [(scores[:40], 80), (arranged, 24), (blupi, 12)])


if __name__ == "__main__":
    main()
