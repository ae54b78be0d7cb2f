"""Every command as a whole process, on small and large real inputs, beside its peer.

python -m benchmarks.speed DATA [--midi FOLDER] [--audio FOLDER]

It needs the `bench` extra. Times are wall-clock, the best of several runs that alternate with the peer's, with an
empty cache unless the row says otherwise.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
IMPORTS = [sys.executable, "-c", "import pydantic, numpy, ruamel.yaml, rich"]
PEER_CUES = 40


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    lines: int


def cost(command: list[object], before: Callable[[], object] | None = None) -> Cost:
    if before:
        before()
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        assert process.returncode in (0, 1), command
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024, output.read().count(b"\n"))


def empty_cache() -> None:
    shutil.rmtree(os.environ["PLANGATE_CACHE_DIR"], ignore_errors=True)


def row(work: str, arguments: list[object], peer=("imports", IMPORTS), runs=3, before=empty_cache) -> Cost:
    name, command = peer
    pairs = [(cost([BIN / "plangate", *arguments], before), cost(command)) for _ in range(runs)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    ratio = f"{ours.seconds / theirs.seconds:.2f}x {name} ({theirs.seconds:.2f} s)"
    print(
        f"| {work} | {ours.seconds:.2f} s | {ours.mebibytes:.0f} MiB | {ours.lines:,} | {ratio} |", flush=True
    )
    return ours


def editing(file: Path) -> Callable[[], None]:
    """Changes the first note of a plan's melody, differently each time."""
    pitches = iter(range(40, 100))
    return lambda: file.write_text(re.sub(r"notes: \S+", f"notes: {next(pitches)}", file.read_text()))


def prepare(work: Path, data: Path) -> float:
    """Writes the projects, and returns music21's pairs a second."""
    from music21.search import segment

    from benchmarks.melody_peers import segments
    from benchmarks.projects import write_all
    from benchmarks.tunes import Tune

    whole = write_all(work, data)
    sample = whole[:: len(whole) // PEER_CUES][:PEER_CUES]
    index = {str(at): segments(Tune(tune.pitches, tune.onsets).cut(0, 200)) for at, tune in enumerate(sample)}
    started = time.perf_counter()
    segment.scoreSimilarity(index)
    return PEER_CUES * (PEER_CUES - 1) / 2 / (time.perf_counter() - started)


def the_gate(peer_rate: float) -> None:
    row("`check`, 30 head cells", ["check", "cells-30/plans"], runs=20)
    for size, runs in ((1118, 5), (10_000, 1)):
        plans = f"cells-{size}/plans"
        row(f"`check`, {size:,} head cells", ["check", plans], ("yamllint", [BIN / "yamllint", plans]), runs)
    row("`check`, 30 whole cues", ["check", "whole-30/plans"], runs=10)
    whole = ["check", "whole-1118/plans"]
    rate = 1118 * 1117 / 2 / row("`check`, 1,118 whole cues", whole, runs=2).seconds
    print(
        f"| the same, in pairs a second | {rate:,.0f} | | | {rate / peer_rate:.0f}x music21 ({peer_rate:.0f}) |"
    )
    edit = editing(Path("whole-1118/plans/cue_00007.yaml"))
    row("the same, warm, after one edit", whole, runs=7, before=edit)
    row("the edited plan alone, warm", ["check", "whole-1118/plans/cue_00007.yaml"], runs=7, before=edit)
    as_json = [BIN / "plangate", *whole, "--format", "json"]
    warm = subprocess.run(as_json, capture_output=True).stdout
    empty_cache()
    assert subprocess.run(as_json, capture_output=True).stdout == warm, "a warm run differs from a cold one"
    row("`check`, 1,000 plans with one cell", ["check", "identical/plans"])
    row("`check`, two 20,000-note ostinatos", ["check", "ostinato/plans"])


def the_rest(midi: Path | None, audio: Path | None) -> None:
    row("`explain`", ["explain", "same-head-cell"], runs=5)
    row("`schema`", ["schema"], runs=5)
    for size in (30, 300):
        plans = f"whole-{size}/plans"
        row(f"`compare`, {size} whole cues", ["compare", plans, "--top", 20], runs=1)
        row(f"`hooks`, {size} whole cues", ["hooks", plans], runs=2)
        row(f"`report`, {size} whole cues", ["report", plans, "--out", "map.html"], runs=2)
    row("`calibrate`, 300 whole cues", ["calibrate", "whole-300/plans"], runs=1)
    row("`baseline`, 1,118 head cells", ["baseline", "cells-1118/plans"], runs=1)
    clear = ["clear", "whole-30/plans/cue_00000.yaml", "--against", "cells-10000/plans"]
    row("`clear`, one cue against 10,000 plans", clear, runs=1)
    row("the same, indexed", clear, runs=5, before=None)
    if midi:
        row("`melody`, one MIDI file", ["melody", min(midi.glob("*.mid"))], runs=5)
        row(
            f"`init`, {len(list(midi.glob('*.mid')))} MIDI files",
            ["init", midi, "--out", "drafted/plans"],
            runs=1,
        )
        row("`check` of those", ["check", "drafted/plans"])
        row("the same, warm", ["check", "drafted/plans"], before=None)
    if audio:
        row(f"`listen`, {len(list(audio.glob('*.ogg')))} recordings", ["listen", audio], runs=1)
        row("the same, warm", ["listen", audio], runs=1, before=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda text: Path(text).resolve())
    parser.add_argument("--midi", type=lambda text: Path(text).resolve(), help="a folder of MIDI files")
    parser.add_argument("--audio", type=lambda text: Path(text).resolve(), help="a folder of OGG files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        # An installed package has its bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PLANGATE_CACHE_DIR"] = f"{work}/cache"
        # Apart, because each timed child's peak memory starts from this process's.
        with ProcessPoolExecutor(1) as apart:
            peer_rate = apart.submit(prepare, Path(work), options.data).result()
        os.chdir(work)
        print("| work | time | peak memory | lines printed | against |\n|---|---|---|---|---|")
        the_gate(peer_rate)
        the_rest(options.midi, options.audio)


if __name__ == "__main__":
    main()
