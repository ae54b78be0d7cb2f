"""Derive thresholds from your own albums: how much two cues of one album share, at a high percentile.

Name one folder for each album, of plans or of scores. Pairs that hold a licence are left out.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from plangate.calibration import Album, Calibration, Percentile, Siblings, calibrate, read_album
from plangate.cli.console import emit_json, progress, say, warn
from plangate.errors import PlangateError
from plangate.inert import one_line
from plangate.match.constants import DEFAULT, SIMILARITY_P999
from plangate.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "albums", nargs="+", type=Path, metavar="ALBUM", help="a folder of plans or of scores"
    )
    parser.add_argument("--percentile", type=float, default=99.9, metavar="P", help="default: 99.9")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="collisions to list (default: 10)")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", type=str.lower, help="default: text"
    )


def run(arguments: argparse.Namespace) -> int:
    if not 50 <= arguments.percentile < 100:
        raise PlangateError("--percentile must be at least 50 and under 100, as in 99.9")
    folders = {os.path.realpath(folder): folder for folder in sorted(arguments.albums)}
    with progress() as tell:
        albums = [read_album(folder, tell) for folder in folders.values()]
    faults = [fault for album in albums for fault in album.faults]
    for fault in faults:
        warn(one_line(fault))
    with progress() as tell:
        found = calibrate(albums, arguments.percentile, tell)
    top = max(arguments.top, 0)
    if arguments.format == "json":
        emit_json(_fields(albums, found, top))
    else:
        say("\n".join(map(one_line, (*_figures(albums, found), *_collisions(found, top), *_advice(found)))))
    return 1 if faults else 0


def _fields(albums: list[Album], found: Calibration, top: int) -> dict[str, object]:
    runs, aligned = ([pair._asdict() for pair in some] for some in found.strongest(top))
    return {
        "albums": len(albums),
        "cues": sum(len(album.cues) for album in albums),
        "pairs": len(found.siblings),
        "percentile": found.percentile,
        "pairs_needed": found.pairs_needed,
        "enough_pairs": not _too_few(found),
        **{name: getattr(found, name)._asdict() for name in ("excess", "similarity", "rarity")},
        "thresholds": found.thresholds,
        "collisions": {"run": runs, "alignment": aligned},
    }


def _figures(albums: list[Album], found: Calibration) -> Iterator[str]:
    cues, declared = sum(len(album.cues) for album in albums), sum(len(album.declared) for album in albums)
    left_out = f"; {count(declared, 'licensed pair')} left out" if declared else ""
    source = f"{count(cues, 'cue')} in {count(len(albums), 'album')}"
    yield f"{count(len(found.siblings), 'sibling pair')}, from {source}{left_out}."
    yield ""
    yield f"{'':26}{f'percentile {found.percentile:g}':>18}{'shipped':>10}{'pairs':>12}"
    yield _row("run rule: excess", found.excess, DEFAULT.excess, ".3f")
    yield _row("similarity (never gates)", found.similarity, SIMILARITY_P999, ".4f")
    yield _row("alignment: rarity", found.rarity, DEFAULT.rarity, ",.0f")


def _row(name: str, measured: Percentile, shipped: float, style: str) -> str:
    value = (
        "no head cells"
        if measured.value is None
        else format(measured.value, style if measured.value < 1e9 else ".0e")
    )
    return f"{name:26}{value:>18}{format(shipped, style):>10}{measured.pairs:>12,}"


def _collisions(found: Calibration, top: int) -> Iterator[str]:
    runs, aligned = found.strongest(top)
    if runs:
        yield from ("", "Strongest runs between head cells:")
        yield from (f"  {pair.excess:+10.2f}  {pair.run_notes:3} notes  {_names(pair)}" for pair in runs)
    if aligned:
        yield from ("", "Rarest aligned passages (by chance, once in this many pairs):")
        for pair in aligned:
            odds = format(pair.rarity, ",.0f" if pair.rarity < 1e7 else ".0e")
            yield f"  {odds:>10}  {pair.aligned_notes:3} notes  {_names(pair)}"
    if runs or aligned:
        yield from (
            "",
            "Listen to these. A real reprise lifts the percentile, and copies like it would then pass:",
        )
        yield "declare it, or take one of the two cues out, and calibrate again."


def _names(pair: Siblings) -> str:
    return f"{pair.album}: {pair.cues[0]} and {pair.cues[1]}"


def _too_few(found: Calibration) -> int:
    """The pairs behind the least supported threshold, if they are too few; else 0."""
    fewest = min(measured.pairs for measured in (found.excess, found.rarity) if measured.pairs)
    return fewest if fewest < found.pairs_needed else 0


def _advice(found: Calibration) -> Iterator[str]:
    yield ""
    if pairs := _too_few(found):
        yield f"Too few pairs: percentile {found.percentile:g} needs {found.pairs_needed:,}, and there are {pairs:,}."
        yield "Keep the shipped thresholds, or add albums. These values rest on a handful of pairs:"
    else:
        yield "To use these, paste this into plangate.toml:"
    yield from ("", "[thresholds]")
    yield from (f"{name} = {value:g}" for name, value in found.thresholds.items())
