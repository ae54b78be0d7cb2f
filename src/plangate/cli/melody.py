"""Show the line that the gate reads from a score, and the part that each passage comes from."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from plangate.cli.console import emit_json, say
from plangate.errors import PlangateError, UnreadableError
from plangate.files import shown
from plangate.melody import Melody, Score
from plangate.melody.notes import note_name, note_names
from plangate.melody.score import read_score
from plangate.wording import count

_WIDTH = 88


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a MIDI, MusicXML, ABC or kern file")
    parser.add_argument("--part", help="the part to read, by name or number (default: find the melody)")
    parser.add_argument("--bars", metavar="FIRST-LAST", help="the bars to read, as in 17-20")
    parser.add_argument("--tune", type=int, metavar="N", help="the tune's number in an ABC book")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(arguments: argparse.Namespace) -> int:
    part = arguments.part
    try:
        score = read_score(
            arguments.file,
            part=int(part) if part and part.isdecimal() and len(part) < 10 else part,
            bars=_bars(arguments.bars),
            tune=arguments.tune,
        )
    except UnreadableError as error:
        cause = str(error).replace("`tune`", "--tune")
        raise PlangateError(f"{shown(arguments.file)} can't be read: {cause}") from None
    if arguments.format == "json":
        emit_json(score.melody._asdict() | {"tempo": score.tempo})
    else:
        say("\n".join(_describe(score, shown(arguments.file), chosen=part is not None)))
    return 0


def _bars(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    from plangate.plan.values import parse_bars

    try:
        return parse_bars(text)
    except ValueError as error:
        raise PlangateError(str(error).replace("this", f"--bars {text}", 1)) from None


def _describe(score: Score, path: str, *, chosen: bool) -> Iterator[str]:
    melody = score.melody
    tempo = f", {score.tempo:.0f} beats a minute" if score.tempo else ""
    yield f"{path}: {count(len(melody.pitches), 'note')} at sounding pitch, in played order{tempo}"
    for name, passage in groupby(range(len(melody.pitches)), melody.parts.__getitem__):
        yield f"\n{name}"
        yield from _staves(melody, list(passage))
    if len(score.parts) > 1:
        yield "\nEach line of the score is searched for other cues' hooks:"
        yield from _lines(score)
        if not chosen:
            yield "\nIf the melody is another line, give its name as --part here, and as `part:` in the plan."


def _staves(melody: Melody, notes: list[int]) -> Iterator[str]:
    """Rows of bars, each under the number of its first. A repeat starts a new row."""
    row, previous = "", None
    for bar in _by_bar(melody, notes):
        number, text = melody.bars[bar[0]], note_names([melody.pitches[at] for at in bar])
        if row and (number - 1 != previous or len(row) + len(text) > _WIDTH):
            yield row
            row = ""
        row, previous = f"{row or f'  bar {number:<4}|'} {text} |", number
    yield row


def _by_bar(melody: Melody, notes: list[int]) -> Iterator[list[int]]:
    def bar_of(at: int) -> tuple[int, float]:
        return melody.bars[at], round(melody.onsets[at] - melody.beats[at], 3)

    return (list(bar) for _, bar in groupby(notes, bar_of))


def _lines(score: Score) -> Iterator[str]:
    taken = Counter(score.melody.parts)
    width = max(len(line.parts[0]) for line in score.parts)
    for line in score.parts:
        name, span = line.parts[0], f"{note_name(min(line.pitches))}-{note_name(max(line.pitches))}"
        share = f"{taken[name]:,} in the melody" if taken[name] else ""
        yield f"  {name:<{width}}  {count(len(line.pitches), 'note'):>12}  {span:<9}{share}".rstrip()
