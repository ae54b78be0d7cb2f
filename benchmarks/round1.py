"""Write fixtures/round1 again: python -m benchmarks.round1 FOLDER

The rule: list every tune of 16 notes or more in three public-domain books of music21's corpus, in order of
file name, draw 32 with `random.Random(1).sample`, and keep the first 16 notes of each.
"""

import random
import sys
from fractions import Fraction
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from plangate.melody.notes import note_names
from plangate.melody.score import read_tunes

BOOKS = {
    "airdsAirs": "Aird's Airs (1782)",
    "oneills1850": "O'Neill's Music of Ireland (1903)",
    "ryansMammoth": "Ryan's Mammoth Collection (1883)",
}
NOTES = 16


def public_domain_tunes():
    """(book, title, melody) for each readable tune."""
    corpus = Path(find_spec("music21").origin).parent / "corpus"
    for folder, book in BOOKS.items():
        for file in sorted((corpus / folder).glob("*.abc")):
            for tune in read_tunes(file):
                if tune.score and len(tune.score.melody.pitches) >= NOTES:
                    yield book, tune.title.rstrip(",.") or file.stem, tune.score.melody


def durations(melody, notes):
    onsets = [*melody.onsets, melody.onsets[-1] + melody.durations[-1]][: notes + 1]
    return " ".join(str(Fraction(b - a).limit_denominator(96)) for a, b in pairwise(onsets))


def main(folder):
    chosen = random.Random(1).sample(list(public_domain_tunes()), 32)
    for number, (book, title, melody) in enumerate(chosen, 1):
        lines = [
            f"# {title}, from {book}. Public domain.",
            f"cue_id: ROUND1_{number:02}",
            "hook:",
            f"  head_cell: {note_names(melody.pitches[:NOTES])}",
            f"  durations: {durations(melody, NOTES)}",
        ]
        (folder / f"round1_{number:02}.yaml").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
