"""The gate on real soundtracks: Final Fantasy VII's reprises, and any folders of MIDI with all their parts.

python -m benchmarks.real_reprises DATA [FOLDER ...]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from benchmarks import tunes
from benchmarks.tunes import Tune
from plangate.calibration import read_album
from plangate.match.search import shared_passages
from plangate.melody import Melody
from plangate.progress import quietly

ALBUM = "Final Fantasy VII"
# Each cue that restates a theme, with the cue that it declares.
REPRISES = {
    "Overworld": "Main Theme",
    "Holding My Thoughts in My Heart": "Main Theme",
    "On That Day 5 Years Ago": "Main Theme",
    "Great Warrior": "Cosmo Canyon",
    "Cinco de Chocobo": "Electric de Chocobo",
    "Waltz de Chocobo": "Electric de Chocobo",
    "One Winged Angel Reborn Arrangement": "One Winged Angel",
    "The Nightmare Begins": "Vincents Theme",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folders", nargs="*", type=Path, help="scores that are taken to be unrelated")
    arguments = parser.parse_args()
    album = [tune for tune in tunes.games(arguments.data) if tune.album == ALBUM]
    for name, declared in (("nothing declared", {}), ("with the reprises declared", REPRISES)):
        print(f"\n{ALBUM}, {len(album)} cues, {name}:")
        for finding in check(album, declared):
            print(f"  {finding['rule']}: {finding['message']}; rarity {finding.get('rarity')}")
    if arguments.folders:
        false_alarms(arguments.folders)


def check(album: list[Tune], declared: dict[str, str]) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        for tune in album:
            lengths = [round(after - before, 4) for before, after in pairwise(tune.onsets)]
            plan = {
                "cue_id": cue_id(tune.title),
                "melody": {"notes": tune.pitches, "durations": [*lengths, 1]},
            }
            if tune.title in declared:
                reference = {
                    "partner": cue_id(declared[tune.title]),
                    "earned_at": "story",
                    "why": "A reprise",
                }
                plan["leitmotif_references"] = [reference]
            Path(folder, f"{plan['cue_id']}.yaml").write_text(json.dumps(plan))
        command = [sys.executable, "-m", "plangate", "check", folder, "--format", "json"]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["findings"]


def cue_id(title: str) -> str:
    return re.sub(r"\W+", "_", title).upper()


def false_alarms(folders: list[Path]) -> None:
    albums = [read_album(folder, quietly) for folder in folders]
    names, cues = [name for one in albums for name in one.names], [cue for one in albums for cue in one.cues]
    parts, pairs = sum(len(cue) - 2 for cue in cues), len(cues) * (len(cues) - 1) // 2
    print(f"\n{len(cues)} scores with {parts} parts, {pairs} pairs:")
    for notes in (None, 8, 16):
        print(f"  head cells: {f'the first {notes} notes' if notes else 'as drafted'}")
        cut = [
            [Melody(cue[1].pitches[:notes], cue[1].onsets[:notes]) if notes else cue[0], *cue[1:]]
            for cue in cues
        ]
        for (a, b), (passage, *_) in shared_passages(cut).items():
            print(
                f"    {names[a]} and {names[b]}: {len(passage.notes_a)} notes, by {passage.found_by}, {passage.form}"
            )


if __name__ == "__main__":
    main()
