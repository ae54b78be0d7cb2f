"""Projects of real tunes, written as users write them, for the speed benchmark."""

import random
from importlib.util import find_spec
from pathlib import Path

from benchmarks.round1 import durations
from benchmarks.tunes import games
from plangate.melody import Melody
from plangate.melody.notes import note_names
from plangate.melody.score import read_tunes

BOOKS = ("airdsAirs", "essenFolksong", "oneills1850", "ryansMammoth")


def corpus_tunes() -> list[Melody]:
    """Every folk tune of 16 notes or more in music21's corpus, shuffled."""
    corpus = Path(find_spec("music21").origin).parent / "corpus"
    files = [file for book in BOOKS for file in sorted((corpus / book).glob("*.abc"))]
    tunes = [tune.score.melody for file in files for tune in read_tunes(file) if tune.score]
    long_enough = [tune for tune in tunes if len(tune.pitches) >= 16]
    return random.Random(7).sample(long_enough, len(long_enough))


def plan(name: str, tune: Melody, cell: int, whole: int = 0) -> str:
    lines = [f"cue_id: {name}", f"theme_family: FAMILY_{len(tune.pitches) % 12}"]
    lines += [
        "hook:",
        f"  head_cell: {note_names(tune.pitches[:cell])}",
        f"  durations: {durations(tune, cell)}",
    ]
    if whole:
        lines += [
            "melody:",
            f"  notes: {note_names(tune.pitches[:whole])}",
            f"  durations: {durations(tune, whole)}",
        ]
    return "\n".join(lines) + "\n"


def write_project(folder: Path, tunes: list[Melody], whole: int = 0) -> None:
    """Head cells of 6 to 16 notes and, with `whole`, that many notes of each tune as its melody."""
    draw = random.Random(0)
    (folder / "plans").mkdir(parents=True, exist_ok=True)
    for number, tune in enumerate(tunes):
        text = plan(f"CUE_{number:05}", tune, draw.randint(6, 16), whole)
        (folder / f"plans/cue_{number:05}.yaml").write_text(text)


def ostinato(notes: int, figure=(57, 64, 69, 71, 72, 71, 69, 64)) -> Melody:
    return Melody(figure * (notes // len(figure)), tuple(at / 2 for at in range(notes)), (0.5,) * notes)


def write_all(root: Path, data: Path) -> list[Melody]:
    """Returns the whole cues' tunes, for the peer: each game melody that is long enough, then dance tunes."""
    tunes = corpus_tunes()
    played = [Melody(tune.pitches, tune.onsets, (1.0,) * len(tune.pitches)) for tune in games(data)]
    whole = [tune for tune in [*played, *tunes] if len(tune.pitches) >= 200][:1118]
    for size in (30, 1118, 10_000):
        write_project(root / f"cells-{size}", tunes[:size])
    for size in (30, 300, 1118):
        write_project(root / f"whole-{size}", whole[:size], 200)
    write_project(root / "ostinato", [ostinato(20_000), ostinato(20_000), *whole[:8]], 20_000)
    (root / "identical/plans").mkdir(parents=True, exist_ok=True)
    for number in range(1000):
        (root / f"identical/plans/cue_{number:05}.yaml").write_text(plan(f"CUE_{number:05}", tunes[0], 8))
    return whole
