"""Make the alignment engine's frozen data again, from the tuning half of the material.

    python -m benchmarks.freeze DATA

It rewrites src/plangate/match/frozen.py in two steps, because the weights are fitted under the new background.
"""

import argparse
import importlib
import subprocess
import sys
import textwrap
from pathlib import Path

from benchmarks import background, generated, tunes, weights
from plangate.match import frozen

SHARES = {"game": 0.7, "folk": 0.25, "chorale": 0.05}
# For the weights and the bars: game music, the books, and generated melodies.
PAIR_SHARES = (0.65, 0.2, 0.15)
HEADER = '''"""Aggregate statistics for the alignment engine. `python -m benchmarks.freeze DATA` writes this file.

Sources: {game} game melodies from VGMIDI (Ferreira and Whitehead), and from music21's corpus {folk} folk tunes
(Essen, O'Neill, Ryan) and {chorale} Bach chorale sopranos. Unrelated pairs are of different series or books,
and of generated melodies.
"""
'''
REMARKS = {
    "INTERVAL_BITS": "An interval's surprise, a byte of eighths of a bit each, by the two before it.",
    "RATIO_BITS": "The same for a step's length against the one before, by the two such ratios before it.",
    "ECHO_WEIGHTS": "What an echo weighs, by distance and state: of a pitch, of a scale step and of a length.",
    "WORD_DEGREE_BITS": "For seeds: the surprise of a scale step, and of a ratio, by the one before it.",
    "WITHOUT_RHYTHM": "What each term weighs, in 32nds of a point.",
    "BARS": "Without rhythm and with; for none, one and two long lines: base, two slopes by log2 of size, halving.",
    "BAR_PAIRS": "The pairs of unrelated excerpts that the bars were measured on, over all sizes.",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep-background", action="store_true", help="fit only the weights and the bars")
    arguments = parser.parse_args()
    game, books = tunes.split(tunes.games(arguments.data), tuning=True), tunes.books(tuning=True)
    chorale = [tune for tune in books if tune.group == "bach"]
    styles = {"game": game, "folk": [tune for tune in books if tune.group != "bach"], "chorale": chorale}
    if not arguments.keep_background:
        _write(background.fit([(styles[name], share) for name, share in SHARES.items()]), styles)
        subprocess.run(
            [sys.executable, "-m", "benchmarks.freeze", arguments.data, "--keep-background"], check=True
        )
        return
    mixed = list(map(weights.Style, (game, books, generated.mixed(560, 200, seed=0)), PAIR_SHARES))
    without, with_rhythm = (weights.fit_weights(mixed, timed=timed) for timed in (False, True))
    untimed, pairs = weights.fit_bars(mixed, without, timed=False)
    timed, _ = weights.fit_bars(mixed, with_rhythm, timed=True)
    bars = tuple(untimed), tuple(timed)
    _write({"WITHOUT_RHYTHM": without, "WITH_RHYTHM": with_rhythm, "BARS": bars, "BAR_PAIRS": pairs}, styles)


def _write(values: dict[str, object], styles: dict[str, list[tunes.Tune]]) -> None:
    kept = {name: value for name, value in vars(importlib.reload(frozen)).items() if name.isupper()}
    text = HEADER.format(**{name: len(some) for name, some in styles.items()}) + "\n# fmt: off\n"
    for name, value in (kept | values).items():
        rows = textwrap.wrap(value, 112) if isinstance(value, str) else _wrapped(repr(value)[1:-1])
        text += f"\n# {REMARKS[name]}\n" if name in REMARKS else ""
        if isinstance(value, int):
            text += f"{name} = {value:_}\n"
        else:
            left, right = "{}" if isinstance(value, dict) else "()"
            body = "".join(f"    {row!r}\n" if isinstance(value, str) else f"    {row}\n" for row in rows)
            text += f"{name} = {left}\n{body}{right}\n"
    Path(frozen.__file__).write_text(text)


def _wrapped(items: str) -> list[str]:
    """Rows that break only after a comma."""
    return [row.replace("~", " ") for row in textwrap.wrap(items.replace(" ", "~").replace(",~", ", "), 112)]


if __name__ == "__main__":
    main()
