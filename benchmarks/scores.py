"""Score reading: the right notes, the right line, and the speed beside music21.

python -m benchmarks.scores JOB [FOLDER...]

cases FOLDER         small files with an expected.json
arrangements DATA    note F1, as they are and rearranged; odd files tune, even files report
bands DATA           game tunes passed between instruments over a bass, a pad and an ostinato
loose DATA           game tunes played in loosely, against the exact files
chorales             the soprano of Bach chorales, as shuffled, nameless MIDI
speed FOLDER...      CPU time for every MIDI file, beside music21's
corpus               a seeded sample of 500 files from music21's corpus
"""

import argparse
import json
import os
import random
import time
import warnings
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

import symusic

from benchmarks import tunes
from plangate.melody import Melody, midi
from plangate.melody.extract import extract
from plangate.melody.score import SUFFIXES, read_score, read_tunes
from plangate.project.discovery import walk

TICKS = 480
CORPUS = Path(find_spec("music21").origin).parent / "corpus"


def f1(found: Sequence[int], expected: Sequence[int]) -> float:
    """Note F1, counting as right the longest subsequence of pitches that both hold."""
    masks: dict[int, int] = {}
    for at, pitch in enumerate(expected):
        masks[pitch] = masks.get(pitch, 0) | 1 << at
    row = every = (1 << len(expected)) - 1
    for pitch in found:
        hits = row & masks.get(pitch, 0)
        row = ((row + hits) | (row - hits)) & every
    return 2 * (len(expected) - row.bit_count()) / (len(found) + len(expected))


def summary(name: str, scores: list[float]) -> None:
    print(
        f"{name}: {len(scores)} files, mean F1 {mean(scores):.3f}, median {median(scores):.3f}, "
        f"lowest {min(scores):.3f}, {sum(score == 1 for score in scores)} exact"
    )


def cases(folder: Path) -> None:
    expected = json.loads((folder / "expected.json").read_text())
    wrong = [
        n for n, case in expected.items() if list(read_score(folder / n).melody.pitches) != case["pitches"]
    ]
    print(f"{len(expected) - len(wrong)} of {len(expected)} right", *wrong)


def melody_of(data: bytes) -> Melody:
    return extract(midi.read(data)).melody


def arrangements(data: Path) -> None:
    folder = data / "arrangements"
    expected = sorted(json.loads((folder / "expected.json").read_text()).items())
    for change in (as_given, even_velocities, handed_over, on_one_track):
        scores = []
        for name, pitches in expected:
            score = symusic.Score(folder / name)
            change(score, pitches)
            scores.append(f1(melody_of(score.dumps_midi()).pitches, pitches))
        summary(f"{change.__name__}, tuning half", scores[::2])
        summary(f"{change.__name__}, reporting half", scores[1::2])


def as_given(score: symusic.Score, melody: list[int]) -> None:
    pass


def even_velocities(score: symusic.Score, melody: list[int]) -> None:
    for track in score.tracks:
        for note in track.notes:
            note.velocity = 80


def handed_over(score: symusic.Score, melody: list[int]) -> None:
    """The melody's second half moves to a track of its own, at the longest breath near the middle."""
    track = max(score.tracks, key=lambda track: f1([note.pitch for note in track.notes], melody))
    notes = [note.copy() for note in track.notes]
    middle = range(2 * len(notes) // 5, 3 * len(notes) // 5)
    cut = max(middle, key=lambda at: notes[at].time - notes[at - 1].time)
    score.tracks.append(symusic.Track(notes=notes[cut:]))
    track.notes = notes[:cut]


def on_one_track(score: symusic.Score, melody: list[int]) -> None:
    """As a pianist would record it, with the fills between the melody's phrases."""
    score.tracks = [symusic.Track(notes=[note for track in score.tracks for note in track.notes])]


def game_lines(data: Path, *, tuning: bool) -> list[Melody]:
    lines = []
    for tune in tunes.split(tunes.games(data), tuning=tuning)[::2]:
        onsets = [round((onset - tune.onsets[0]) * 24) / 24 for onset in tune.onsets[:120]]
        gaps = [min(b - a, 4) for a, b in pairwise(onsets)]
        if min(gaps) > 0.16:
            lines.append(Melody(tune.pitches[:120], tuple(onsets), (*gaps, 1)))
    return lines


def band(line: Melody, rng: random.Random) -> list[Melody]:
    """Two players share the tune. The ostinato lies as often above it as below, and every part is as loud."""
    bars, centre = int(line.onsets[-1] // 4) + 3, round(median(line.pitches))
    turn = rng.choice((16, 32))
    notes = list(zip(line.pitches, (onset + 8 for onset in line.onsets), line.durations, strict=True))
    parts = [[note for note in notes if (note[1] - 8) // turn % 2 == player] for player in (0, 1)]
    roots = [rng.choice((0, 5, 7, 9)) for _ in range(bars)]
    figure = rng.choice(((0, 7, 12, 7), (0, 4, 7, 4), (12, 7, 4, 0), (0, 2, 0, 7)))
    height = centre + rng.choice((-12, 7))
    parts.append([(36 + roots[at // 4] + 7 * (at % 2), at, 1) for at in range(4 * bars)])
    parts.append([(55 + roots[at] + step, 4 * at, 4) for at in range(bars) for step in (0, 4, 7)])
    parts.append([(height + roots[at // 8] % 7 + figure[at % 4], at / 2, 0.5) for at in range(8 * bars)])
    rng.shuffle(parts)
    return [Melody(*zip(*part, strict=True)) for part in parts if part]


def bands(data: Path) -> None:
    for tuning in (True, False):
        rng, lines = random.Random(0), game_lines(data, tuning=tuning)
        scores = [f1(melody_of(as_midi(band(line, rng))).pitches, line.pitches) for line in lines]
        summary(f"bands, {'tuning' if tuning else 'reporting'} half", scores)


def as_midi(lines: Sequence[Melody], rng: random.Random | None = None) -> bytes:
    """At 120 beats a minute. With `rng`, keys go down 15 ms out (s.d.) and come up as much as 80 ms late."""
    score = symusic.Score(TICKS)
    for line in lines:
        track = symusic.Track()
        for pitch, onset, duration in zip(line.pitches, line.onsets, line.durations, strict=True):
            slip, overlap = (rng.gauss(0, 0.03), rng.uniform(-0.03, 0.16)) if rng else (0, 0)
            start = max(round((onset + slip) * TICKS), 0)
            track.notes.append(symusic.Note(start, max(round((duration + overlap) * TICKS), 20), pitch, 80))
        score.tracks.append(track)
    return score.dumps_midi()


def loose(data: Path) -> None:
    scores, onsets, rng = [], [], random.Random(0)
    for line in game_lines(data, tuning=False):
        exact, played = (melody_of(as_midi([line], hand)) for hand in (None, rng))
        scores.append(f1(played.pitches, exact.pitches))
        onsets.append(len(set(played.onsets) & set(exact.onsets)) / len(exact.onsets))
    summary("played in", scores)
    print(f"onsets the same: {mean(onsets):.1%}")


def chorales() -> None:
    scores, rng = [], random.Random(0)
    for path in sorted(CORPUS.glob("bach/bwv*.mxl"))[3::8]:
        parts = list(read_score(path).parts)
        if len(parts) == 4:
            soprano = parts[0].pitches
            rng.shuffle(parts)
            scores.append(f1(melody_of(as_midi(parts)).pitches, soprano))
    summary("chorales", scores)


def speed(*folders: Path) -> None:
    from music21 import converter

    paths = [path for folder in folders for path in walk(folder, (".mid",))]
    read_score(paths[0])
    readers = {
        "notes": lambda path: midi.read(path.read_bytes()),
        "notes, lines and melody": read_score,
        "music21": lambda path: converter.parse(path, forceSource=True),
    }
    seconds, refused = Counter(), Counter()
    for path in paths:
        for name, reader in readers.items():
            start = time.process_time()
            try:
                reader(path)
            except Exception:
                refused[name] += 1
            seconds[name] += time.process_time() - start
    for name, spent in seconds.items():
        print(f"{name}: {spent:.2f} s, {seconds['music21'] / spent:.0f}x, {refused[name]} refused")


def corpus() -> None:
    """Drawn evenly from the formats, as far as each has files."""
    by_format: dict[str, list[Path]] = {}
    for path in walk(CORPUS, SUFFIXES):
        by_format.setdefault(path.suffix, []).append(path)
    left, rng = 500, random.Random(0)
    for done, (suffix, paths) in enumerate(sorted(by_format.items(), key=lambda item: len(item[1]))):
        sample = rng.sample(paths, min(len(paths), left // (len(by_format) - done)))
        left -= len(sample)
        read = [(path, tune) for path in sample for tune in read_tunes(path)]
        failed = [(path, tune) for path, tune in read if tune.error]
        print(f"{suffix}: {len(sample)} files, {len(read)} tunes, {len(failed)} refused", flush=True)
        for path, tune in failed:
            print(f"  {path.relative_to(CORPUS)} {tune.number or ''}: {tune.error}")


def main() -> None:
    jobs = {job.__name__: job for job in (cases, arrangements, bands, loose, chorales, speed, corpus)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("folders", nargs="*", type=Path)
    arguments = parser.parse_args()
    os.environ["PLANGATE_NO_CACHE"] = "1"
    warnings.simplefilter("ignore")
    jobs[arguments.job](*arguments.folders)


if __name__ == "__main__":
    main()
