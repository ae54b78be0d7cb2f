"""What the hook warnings cost, in CPU time and as a share of reading the same plans.

python -m benchmarks.presence_speed DATA
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import tunes
from benchmarks.presence_data import legato
from plangate.draft.head import propose
from plangate.evidence import Evidence
from plangate.melody import Melody
from plangate.project.opening import open_project
from plangate.rules import RULES

CUES = 1118
WARNINGS = ("hook-absent", "hook-never-returns", "hook-only-pasted")


def plan(name: str, melody: Melody, hook: range) -> str:
    pitches, held = list(melody.pitches), [round(beats, 3) for beats in melody.durations]
    cut = slice(hook.start, hook.stop)
    cell = f"hook: {{head_cell: {pitches[cut]}, durations: {held[cut]}}}"
    return f"cue_id: {name}\n{cell}\nmelody: {{notes: {pitches}, durations: {held}}}\n"


def seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def report(name: str, folder: Path) -> None:
    reading, project = seconds(lambda: open_project([folder]))
    evidence = Evidence(project)
    advising, found = seconds(lambda: [len(list(RULES[rule].find(evidence))) for rule in WARNINGS])
    listing, _ = seconds(lambda: evidence.presence)
    print(
        f"{name}: warnings {advising:.3f} s ({advising / reading:.2f} of reading), "
        f"every statement {listing:.2f} s; absent, once and pasted: {found}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    games, rng = (
        [tune for tune in tunes.games(parser.parse_args().data) if len(tune.pitches) >= 200],
        random.Random(0),
    )
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLANGATE_CACHE_DIR"] = f"{home}/cache"
        (many := Path(home, "many")).mkdir()
        for number in range(CUES):
            tune = rng.choice(games)
            melody = legato(tune.cut(rng.randrange(len(tune.pitches) - 199), 200))
            (many / f"{number}.yaml").write_text(plan(f"CUE_{number}", melody, propose(melody) or range(8)))
        report(f"{CUES:,} cues of 200 notes", many)
        (many / "0.yaml").write_text(plan("CUE_0", melody, range(8)))
        report("  with one edited", many)
        for figure, notes in (((60, 67, 65, 70, 68, 63, 62, 59), 8), ((60, 62), 8), ((60,), 64)):
            (one := Path(home, f"ostinato{len(figure)}")).mkdir()
            melody = Melody(figure * (20_000 // len(figure)), (), (0.5,) * 20_000)
            (one / "cue.yaml").write_text(plan("OSTINATO", melody, range(notes)))
            report(f"{len(figure)} notes going round for 20,000, a hook of {notes}", one)


if __name__ == "__main__":
    main()
