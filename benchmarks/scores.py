"""Score reading: the right notes, the right line, and the speed beside music21.

python -m benchmarks.scores cases FOLDER           small files with an expected.json
python -m benchmarks.scores arrangements FOLDER    the same, as note F1; odd files tune, even files report
python -m benchmarks.scores loose FOLDER           its melodies played in loosely, against the exact files
python -m benchmarks.scores chorales               the soprano of Bach chorales, as shuffled nameless MIDI
python -m benchmarks.scores speed FOLDER...        CPU time for every MIDI file, beside music21's
python -m benchmarks.scores corpus                 a seeded sample of 500 files from music21's corpus
python -m benchmarks.scores abc                    our ABC reader and music21's, refereed by abc2midi
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

import symusic

from plangate.discovery import walk
from plangate.melody import Melody, abc_book, midi
from plangate.melody.extract import extract
from plangate.melody.score import SUFFIXES, read_score, read_tunes

TICKS = 480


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


def arrangements(folder: Path) -> None:
    expected = sorted(json.loads((folder / "expected.json").read_text()).items())
    scores = [f1(read_score(folder / name).melody.pitches, pitches) for name, pitches in expected]
    summary("tuning half", scores[::2])
    summary("reporting half", scores[1::2])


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


def loose(folder: Path) -> None:
    scores, onsets, rng = [], [], random.Random(0)
    for path in walk(folder, (".mid",)):
        line = read_score(path).melody
        exact, played = (extract(midi.read(as_midi([line], hand))).melody for hand in (None, rng))
        scores.append(f1(played.pitches, exact.pitches))
        onsets.append(len(set(played.onsets) & set(exact.onsets)) / len(exact.onsets))
    summary("played in", scores)
    print(f"onsets the same: {mean(onsets):.1%}")


def chorales() -> None:
    scores, rng = [], random.Random(0)
    for path in sorted(corpus_folder().glob("bach/bwv*.mxl"))[3::8]:
        parts = list(read_score(path).parts)
        if len(parts) == 4:
            soprano = parts[0].pitches
            rng.shuffle(parts)
            scores.append(f1(extract(midi.read(as_midi(parts))).melody.pitches, soprano))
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
        print(
            f"{name}: {spent:.2f} s, {seconds['music21'] / spent:.0f}x, {refused[name]} of {len(paths)} refused"
        )


def corpus_folder() -> Path:
    import music21

    return Path(music21.__file__).parent / "corpus"


def corpus() -> None:
    """Drawn evenly from the formats, as far as each has files."""
    by_format: dict[str, list[Path]] = {}
    for path in walk(corpus_folder(), SUFFIXES):
        by_format.setdefault(path.suffix, []).append(path)
    left, rng = 500, random.Random(0)
    for done, (suffix, paths) in enumerate(sorted(by_format.items(), key=lambda item: len(item[1]))):
        sample = rng.sample(paths, min(len(paths), left // (len(by_format) - done)))
        left -= len(sample)
        tunes = [(path, tune) for path in sample for tune in read_tunes(path)]
        failed = [(path, tune) for path, tune in tunes if tune.error]
        print(f"{suffix}: {len(sample)} files, {len(tunes)} tunes, {len(failed)} refused", flush=True)
        for path, tune in failed:
            print(f"  {path.relative_to(corpus_folder())} {tune.number or ''}: {tune.error}")


def by_plangate(text: str) -> list[int]:
    return list(extract(abc_book.read(abc_book.split(text.encode())[0])).melody.pitches)


def by_music21(text: str) -> list[int]:
    """At its best: accidentals carried, repeats played, ties merged, no grace notes or chord symbols."""
    from music21 import converter, harmony, repeat

    part = converter.parseData(f"%abc-2.1\n{text}", format="abc").parts[0]
    try:
        part = part.expandRepeats()
    except repeat.ExpanderException:
        pass  # noqa: SIM105
    notes = [note for note in part.stripTies().flatten().notes if not isinstance(note, harmony.Harmony)]
    return [
        max(pitch.midi for pitch in note.pitches) for note in notes if note.quarterLength and note.pitches
    ]


def by_abc2midi(text: str) -> list[int]:
    """It plays ornaments, so they are taken out of what it is given."""
    head, key, body = re.split(r"(?m)^(K:.*)$", text, maxsplit=1)
    body = re.sub(
        r"(?m)^(?![A-Za-z]:).*$", lambda line: re.sub(r'"[^"]*"|![a-z]+!|[~TRM](?!:)', "", line[0]), body
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.abc").write_text(head + key + body)
        subprocess.run(
            ["abc2midi", "a.abc", "-NGRA", "-o", "a.mid"], cwd=folder, capture_output=True, check=False
        )
        notes = [note for track in symusic.Score(Path(folder, "a.mid")).tracks for note in track.notes]
    return [note.pitch for note in sorted(notes, key=lambda note: note.time)]


def abc_sample() -> list[str]:
    rng, sample = random.Random(0), []
    for book in ("airdsAirs", "essenFolksong", "oneills1850", "ryansMammoth"):
        tunes = [
            tune
            for path in walk(corpus_folder() / book, (".abc",))
            for tune in abc_book.split(path.read_bytes())
        ]
        sample += ["\n".join(tune.lines) + "\n" for tune in rng.sample(tunes, 100)]
    return sample


def abc() -> None:
    verdicts, seconds, agreed = Counter(), Counter(), 0
    sample = abc_sample()
    by_music21(sample[0])
    for text in sample:
        referee, found = by_abc2midi(text), []
        for reader in (by_plangate, by_music21):
            start = time.process_time()
            try:
                found.append(reader(text))
            except Exception:
                found.append(None)
            seconds[reader.__name__] += time.process_time() - start
            verdicts[reader.__name__, verdict(found[-1], referee)] += 1
        agreed += found[0] == found[1]
    print(f"{len(sample)} tunes; plangate and music21 agree on {agreed}")
    for name, spent in seconds.items():
        print(
            f"{name}: {spent:.2f} s", {kind: n for (who, kind), n in sorted(verdicts.items()) if who == name}
        )


def verdict(found: list[int] | None, referee: list[int]) -> str:
    if found is None:
        return "refused"
    if found == referee:
        return "same"
    # Both hold the same figures when they differ only in which passages they repeat.
    ours, theirs = (set(zip(line, line[1:], strict=False)) for line in (found, referee))
    repeats = abs(len(found) - len(referee)) > 8 and len(ours ^ theirs) <= 2
    return "other repeats" if repeats else "other notes"


def main() -> None:
    jobs = {job.__name__: job for job in (cases, arrangements, loose, chorales, speed, corpus, abc)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("folders", nargs="*", type=Path)
    arguments = parser.parse_args()
    os.environ["PLANGATE_NO_CACHE"] = "1"
    warnings.simplefilter("ignore")
    jobs[arguments.job](*arguments.folders)


if __name__ == "__main__":
    main()
