"""Sample clearance on real music: what is found, by change and by level, and what it costs.

    python -m benchmarks.samples DATA WORK [--split tune] [--part samples|replays|cost]

DATA holds game-melodies.jsonl.gz. WORK keeps the tracks that are built, and the cache, for later runs.
A hit names the right reference and overlaps the plant; every other finding is false.
"""

import argparse
import multiprocessing
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import soundfile

from benchmarks import band
from benchmarks import sample_plants as plants
from plangate.audio.read import stream
from plangate.audio.replays import Reference, Replay, find_replays
from plangate.audio.salience import hear
from plangate.audio.samples import find_samples
from plangate.audio.samples.found import Sample


class Outcome(NamedTuple):
    case: plants.Case
    samples: tuple[Sample, ...]
    replays: list[Replay]

    def hits(self, finding: Sample | Replay) -> bool:
        name = Path(finding.reference).name
        return name == self.case.reference and finding.start < self.case.end and finding.end > self.case.start

    @property
    def findings(self) -> list[Sample | Replay]:
        return [*self.samples, *self.replays]

    @property
    def found(self) -> bool:
        return any(map(self.hits, self.findings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--music", type=Path, default=band.WESNOTH)
    parser.add_argument("--split", choices=band.SPLITS, default="test")
    parser.add_argument(
        "--part", choices=("samples", "replays", "cost"), help="run one finder, or the timings"
    )
    parser.add_argument("--seed", type=int, default=1)
    for kind, count in (("plant", 56), ("replay", 12), ("clean", 20), ("further", 10)):
        parser.add_argument(f"--{kind}", type=int, default=count, metavar="TRACKS")
    arguments = parser.parse_args()
    os.environ["PLANGATE_CACHE_DIR"] = str(arguments.work / "cache")
    split = plants.split(arguments.music, arguments.seed)
    folder = arguments.work / f"seed-{arguments.seed}" / arguments.split
    hosts = getattr(split, arguments.split)
    if arguments.part != "cost":
        scores = plants.melodies(arguments.data, arguments.seed)
        cases = (
            plants.case(folder, hosts, scores if kind == "replay" else split.catalogue, kind, index)
            for kind in ("plant", "replay", "clean", "further")
            for index in range(getattr(arguments, kind))
        )
        recordings = [] if arguments.part == "replays" else split.catalogue
        sought = [] if arguments.part == "samples" else scores
        report([search(folder, case, recordings, sought) for case in cases])
    if arguments.part in (None, "cost"):
        track = folder / plants.case(folder, hosts, split.catalogue, "plant", 0).file
        cost(track, sorted([*split.catalogue, *split.tune, *split.test]))


def search(folder: Path, case: plants.Case, catalogue: list[Path], scores: list[Reference]) -> Outcome:
    track = folder / case.file
    samples = find_samples(track, catalogue).samples if catalogue else ()
    outcome = Outcome(case, samples, find_replays(hear(track)[0], scores) if scores else [])
    if case.reference and not outcome.found and (scores if case.change == plants.REPLAYED else catalogue):
        print(f"missed in {case.file}: {case.change} at {case.level} dB", flush=True)
    for finding in outcome.findings:
        if not outcome.hits(finding):
            print(f"false in {case.file} ({case.host}): {finding}", flush=True)
    return outcome


def report(outcomes: list[Outcome]) -> None:
    slices = [outcome for outcome in outcomes if outcome.case.change in plants.CHANGES]
    protocol = [outcome for outcome in outcomes if outcome.case.change not in plants.FURTHER_CHANGES]
    row("change", *(f"{level} dB" for level in plants.LEVELS), "all", header=True)
    for change in plants.CHANGES:
        by_level(change, [outcome for outcome in slices if outcome.case.change == change])
    by_level("**all slices**", slices)
    by_level(plants.REPLAYED, [outcome for outcome in outcomes if outcome.case.change == plants.REPLAYED])
    by_level("**the protocol**", [outcome for outcome in protocol if outcome.case.reference])
    by_level("further changes", [o for o in outcomes if o.case.change in plants.FURTHER_CHANGES])
    row("findings", "precision", "clean tracks flagged", header=True)
    precision("samples", protocol, lambda outcome: outcome.samples)
    precision("replays", protocol, lambda outcome: outcome.replays)
    precision("both", protocol, lambda outcome: outcome.findings)
    precision("both, high confidence", protocol, lambda o: [f for f in o.findings if f.confidence == "high"])
    descriptions([(o.case, sample) for o in slices for sample in o.samples if o.hits(sample)])


def row(*cells: str, header: bool = False) -> None:
    line = f"| {' | '.join(cells)} |"
    print(f"\n{line}\n{'|---' * len(cells)}|" if header else line)


def share(results: Iterable[bool]) -> str:
    results = list(results)
    return f"{sum(results)}/{len(results)}" + (f" ({sum(results) / len(results):.0%})" if results else "")


def by_level(name: str, outcomes: list[Outcome]) -> None:
    levels = (share(o.found for o in outcomes if o.case.level == level) for level in plants.LEVELS)
    row(name, *levels, share(outcome.found for outcome in outcomes))


def precision(name: str, outcomes: list[Outcome], findings: Callable[[Outcome], Iterable]) -> None:
    right = share(outcome.hits(finding) for outcome in outcomes for finding in findings(outcome))
    row(name, right, share(bool(findings(outcome)) for outcome in outcomes if not outcome.case.reference))


def descriptions(hits: list[tuple[plants.Case, Sample]]) -> None:
    if not hits:
        return
    errors = [max(abs(sample.start - case.start), abs(sample.end - case.end)) for case, sample in hits]
    print(f"\nThe worse end of a slice's span is out by a median of {statistics.median(errors):.2f} s.")
    placed = (s.reference_start < c.reference_end and s.reference_end > c.reference_start for c, s in hits)
    print(f"The span in the reference overlaps the slice: {share(placed)}")
    print(f"Pitch, tempo and repeats are right: {share(moved_rightly(*hit) for hit in hits)}")
    filtered = [(sample.change.filter, case.change) for case, sample in hits if case.change.endswith("pass")]
    print(f"A filter is named: {share(named == change for named, change in filtered)}")
    print(f"A filter is wrongly named: {share(s.change.filter not in (None, c.change) for c, s in hits)}")


def moved_rightly(case: plants.Case, sample: Sample) -> bool:
    pitch = {"pitch": 2 ** (case.amount / 12), "varispeed": case.amount}.get(case.change, 1)
    tempo = case.amount if case.change in ("tempo", "varispeed") else 1
    semitones, heard_tempo, repeats, _ = sample.change
    close = abs(2 ** (semitones / 12) - pitch) < 0.005 and abs(heard_tempo - tempo) < 0.02
    return close and repeats == (4 if case.change == "loop" else 1)


def cost(track: Path, music: list[Path]) -> None:
    """The catalogue holds the track's host too, so the whole track is followed as a sample."""
    row("search for samples", "CPU seconds", "times real time", "peak MB", header=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLANGATE_CACHE_DIR"] = folder
        catalogue = f"{len(music)} references ({sum(map(plants.seconds, music)) / 60:.0f} minutes)"
        measure(f"{catalogue}, empty cache", track, music)
        measure(f"{catalogue}, cached", track, music)
        hour = Path(folder, "hour.wav")
        with soundfile.SoundFile(hour, "w", 22_050, 1) as file:
            for block in (block for path in music for block in stream(path, file.samplerate)):
                if file.frames >= 3600 * file.samplerate:
                    break
                file.write(block)
        measure("one reference, which it holds whole", hour, music[:1])


def measure(name: str, track: Path, references: list[Path]) -> None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        used, peak = pool.apply(timed, (track, references))
    seconds = plants.seconds(track)
    row(f"{seconds:.0f} s against {name}", f"{used:.1f}", f"{seconds / used:.1f}", f"{peak / 1024:.0f}")


def timed(track: Path, references: list[Path]) -> tuple[float, int]:
    start = time.process_time()
    find_samples(track, references)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    main()
