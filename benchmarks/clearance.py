"""Melody clearance against 10,000 real tunes, through the command line: what is found, what is flagged, how fast.

python -m benchmarks.clearance DATA [--tuning] [--part accuracy|small|speed]
"""

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from benchmarks import plants
from benchmarks.clearance_material import Material, Plant, material, pastiches, planted
from benchmarks.tunes import Tune, kin
from plangate.clearance.fingerprint import SETTLED_SECONDS

BOOK = 2_000
PLANTS, RUNS = 1_000, 21


def plangate(folder: Path, *arguments: str) -> dict:
    command = [sys.executable, "-m", "plangate", *arguments, "--format", "json"]
    environment = os.environ | {"PLANGATE_CACHE_DIR": str(folder / ".cache")}
    return json.loads(
        subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=False).stdout
    )


def write_books(folder: Path, tunes: list[Tune], size: int) -> None:
    """Each tune's number is its place in the catalogue, from 1."""
    folder.mkdir()
    for at in range(0, len(tunes), size):
        texts = (f"X:{x}\n{tune.album}\n" for x, tune in enumerate(tunes[at : at + size], at + 1))
        (folder / f"{at}.abc").write_text("\n".join(texts), encoding="utf-8")


def write_plans(folder: Path, cues: list[Tune]) -> None:
    """A short line is a head cell, and a long one a melody."""
    folder.mkdir()
    for at, cue in enumerate(cues):
        block, key = ("hook", "head_cell") if len(cue.pitches) <= 24 else ("melody", "notes")
        lengths = (
            {"durations": [*(round(b - a, 4) for a, b in pairwise(cue.onsets)), 1]} if cue.onsets else {}
        )
        (folder / f"{at}.yaml").write_text(
            f"cue_id: C{at}\n{block}: {json.dumps({key: cue.pitches} | lengths)}\n"
        )


def screened(home: Path, cues: list[Tune], catalogue: str = "books") -> list[list[dict]]:
    """Each cue's findings."""
    folder = Path(tempfile.mkdtemp(dir=home)) / "plans"
    write_plans(folder, cues)
    found = defaultdict(list)
    for finding in plangate(home, "clear", str(folder), "--against", catalogue)["findings"]:
        if finding["rule"] != "uncleared-melody":
            raise SystemExit(finding["message"])
        found[finding["cues"][0]].append(finding)
    return [found[f"C{at}"] for at in range(len(cues))]


def share(flags: list[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} = {sum(flags) / max(len(flags), 1):.1%}"


def report_found(home: Path, name: str, copies: list[Plant], catalogue: str = "books") -> None:
    """A plant is found only if a finding names the very tune that it came from."""
    levels = [
        {
            one["severity"]
            for one in findings
            if re.findall(r"\d+", one["source"])[-1] == str(source + (catalogue == "books"))
        }
        for (_, source, _), findings in zip(
            copies, screened(home, [copy.cue for copy in copies], catalogue), strict=True
        )
    ]
    print(
        f"found, {name}: {share([bool(one) for one in levels])}; as errors {share(['error' in one for one in levels])}"
    )
    for kind in dict.fromkeys(copy.kind for copy in copies):
        print(
            f"    {kind}: {share([bool(one) for one, copy in zip(levels, copies, strict=True) if copy.kind == kind])}"
        )


def report_flagged(home: Path, name: str, cues: list[Tune], catalogue: str = "books") -> list[list[dict]]:
    found = screened(home, cues, catalogue)
    errors = [any(one["severity"] == "error" for one in findings) for findings in found]
    print(f"flagged, {name}: {share([bool(findings) for findings in found])}; as errors {share(errors)}")
    return found


def accuracy(home: Path, split: Material) -> None:
    catalogue, sources, folk, games, _ = split
    hosts = [tune.cut(0, plants.WHOLE) for tune in games]
    in_games = planted(catalogue, sources, hosts, PLANTS, plants.ALTERATIONS)
    report_found(home, "in a game cue", in_games)
    report_found(home, "as a head cell", planted(catalogue, sources, [], PLANTS // 2, plants.ALTERATIONS))
    report_found(home, "in a game cue, other changes", planted(catalogue, sources, hosts, 300, plants.OTHERS))
    imitations = pastiches(folk, 500)
    report_found(home, "in a pastiche", planted(catalogue, sources, imitations, 400, plants.ALTERATIONS))
    cells = planted(catalogue, sources, [], 200, ("literal", "mixed"))
    report_found(
        home, "as a head cell with no rhythm", [one._replace(cue=one.cue.untimed()) for one in cells]
    )
    for tune, findings in zip(games, report_flagged(home, "whole game cues", games), strict=True):
        if findings:
            print(f"    {tune.title}: {findings[0]['message']}")
    report_flagged(home, "whole game cues with no rhythm", [tune.untimed() for tune in games])
    report_flagged(home, "game head cells of 16 notes", [tune.cut(0, 16) for tune in games])
    report_flagged(home, "game head cells of 8 notes", [tune.cut(0, 8) for tune in games])
    report_flagged(home, "pastiches of the catalogue's books", imitations)
    found = report_flagged(home, "other tunes of the catalogue's books", folk)
    kinds = [_kinship(tune, findings, catalogue) for tune, findings in zip(folk, found, strict=True)]
    for kind in sorted(set(kinds) - {""}):
        print(f"    {kind}: {share([one == kind for one in kinds])}")


def _kinship(tune: Tune, findings: list[dict], catalogue: list[Tune]) -> str:
    """The books print many tunes twice or more. Only the titles say so independently of the search."""

    def words(title: str) -> set[str]:
        return set(re.findall(r"[a-z]{3,}", title.lower())) - {
            "the",
            "der",
            "die",
            "das",
            "und",
            "ein",
            "reel",
            "jig",
            "hornpipe",
        }

    for title in (words(catalogue[one["tune"] - 1].title) for one in findings):
        if title and 2 * len(title & words(tune.title)) > max(len(title), len(words(tune.title))):
            return "a namesake"
    longest = max((one["shared_notes"] for one in findings), default=0)
    return (
        "another title, 24 notes or more"
        if longest >= 24
        else "another title, under 24 notes" * bool(longest)
    )


def small(home: Path, split: Material) -> None:
    """Catalogues of earlier soundtracks, in the cues' own style: each half of the series against the other."""
    series = sorted(
        {kin(tune) for tune in split.games}, key=lambda name: sum(kin(t) == name for t in split.games)
    )
    halves = [[tune for tune in split.games if kin(tune) in series[side::2]] for side in (0, 1)]
    for side, (references, cues) in enumerate((halves, halves[::-1])):
        for some in (references[:: len(references) // 10][:10], references):
            write_plans(home / (name := f"games-{side}-{len(some)}"), some)
            report_flagged(home, f"game cues against {len(some)} of other series", cues, name)
            for notes in (6, 8):
                cells = [tune.cut(0, notes).untimed() for tune in cues]
                report_flagged(home, f"    their first {notes} notes, with no rhythm", cells, name)
            cells = [Plant(tune.cut(0, 8).untimed(), at, "literal") for at, tune in enumerate(some)]
            report_found(home, "    the references' first 8 notes, with no rhythm", cells, name)
        report_found(
            home, "in a game cue", planted(references, range(len(references)), cues, 200, ("mixed",)), name
        )


def speed(home: Path, split: Material) -> None:
    """Whole processes, taken in turn. A plain check needs a second plan, which has six notes."""
    shutil.rmtree(home / ".cache", ignore_errors=True)
    write_books(home / "files", split.catalogue, 1)
    hosts = [tune.cut(0, plants.WHOLE) for tune in split.games if len(tune.pitches) >= plants.WHOLE]
    copy = planted(split.catalogue, split.sources, hosts, 1, ("mixed",))[0].cue
    longest = max(split.games, key=lambda tune: len(tune.pitches))
    time.sleep(SETTLED_SECONDS)
    cues = {"200 clean notes": hosts[0], "200 with a plant": copy, f"{len(longest.pitches)} notes": longest}
    for at, name in enumerate([*cues, "an arrangement"]):
        write_plans(home / f"plans{at}", [cues.get(name, copy), Tune((62, 66, 69, 78, 71, 69))])
        plan = f"plans{at}/0.yaml"
        if name not in cues:
            (home / "song.mid").write_bytes(split.arrangement.read_bytes())
            (home / plan).write_text("cue_id: SONG\nmelody: {score: ../song.mid}\n")
        commands = {"check": ("check", plan)} | {
            kind: ("clear", plan, "--against", kind) for kind in ("books", "files")
        }
        times = [
            {kind: _seconds(home, command) for kind, command in commands.items()} for _ in range(RUNS + 1)
        ]
        if not at:
            print(f"indexing: {times[0]['books'][0]:.1f} s for books, {times[0]['files'][0]:.1f} s for files")
        for clock, pick in ((0, statistics.median), (1, min)):
            took = {kind: pick(run[kind][clock] for run in times[1:]) for kind in commands}
            ratios = ", ".join(
                f"{kind} {took[kind]:.3f} s (x{took[kind] / took['check']:.2f})" for kind in took
            )
            print(f"{name}, {('median CPU', 'least wall')[clock]}: {ratios}")


def _seconds(home: Path, command: tuple[str, ...]) -> tuple[float, float]:
    used, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    plangate(home, *command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used, time.perf_counter() - began


def main() -> None:
    parts = {"accuracy": accuracy, "small": small, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the tuning split, not the test split")
    parser.add_argument("--part", choices=parts, action="append")
    arguments = parser.parse_args()
    split = material(arguments.data, tuning=arguments.tuning)
    with tempfile.TemporaryDirectory() as home:
        write_books(Path(home) / "books", split.catalogue, BOOK)
        for part in arguments.part or parts:
            parts[part](Path(home), split)


if __name__ == "__main__":
    main()
