"""Our ABC reader and music21's on 400 folk tunes, refereed by abc2midi (Debian's abcmidi).

python -m benchmarks.scores_abc
"""

import contextlib
import random
import re
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from itertools import pairwise
from pathlib import Path

import symusic
from music21 import converter, harmony, repeat

from benchmarks.scores import CORPUS
from plangate.melody import abc_book
from plangate.melody.extract import extract
from plangate.project.discovery import walk


def by_plangate(text: str) -> list[int]:
    return list(extract(abc_book.read(abc_book.split(text.encode())[0])).melody.pitches)


def by_music21(text: str) -> list[int]:
    """At its best: accidentals carried, repeats played, ties merged, no grace notes or chord symbols."""
    part = converter.parseData(f"%abc-2.1\n{text}", format="abc").parts[0]
    with contextlib.suppress(repeat.ExpanderException):
        part = part.expandRepeats()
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
    # It spreads a chord's notes 10 ticks apart.
    line, struck = [], -100
    for note in sorted(notes, key=lambda note: note.time):
        line.append(max(line.pop(), note.pitch) if note.time - struck <= 10 else note.pitch)
        struck = note.time
    return line


def abc_sample() -> list[str]:
    rng, sample = random.Random(0), []
    for book in ("airdsAirs", "essenFolksong", "oneills1850", "ryansMammoth"):
        tunes = [
            tune for path in walk(CORPUS / book, (".abc",)) for tune in abc_book.split(path.read_bytes())
        ]
        sample += ["\n".join(tune.lines) + "\n" for tune in rng.sample(tunes, 100)]
    return sample


def main() -> None:
    warnings.simplefilter("ignore")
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
    ours, theirs = (set(pairwise(line)) for line in (found, referee))
    repeats = abs(len(found) - len(referee)) > 8 and len(ours ^ theirs) <= 2
    return "other repeats" if repeats else "other notes"


if __name__ == "__main__":
    main()
