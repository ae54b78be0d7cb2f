"""Small pieces of English that messages share."""

import re
from collections.abc import Iterable, Sequence

_LONGEST_NAME = 80


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], last: str = "and", most: int = 8) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str, most: int = _LONGEST_NAME) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def letters(name: str) -> str:
    """A name without its case and punctuation, in which people most often slip."""
    return re.sub(r"[\W_]", "", name.casefold())


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A question, with a space after it, that offers the closest choice; empty if none is close."""
    import difflib

    by_fold = {choice.casefold(): choice for choice in sorted(choices)}
    close = difflib.get_close_matches(name.casefold(), by_fold, n=1, cutoff=0.7)
    return f"Did you mean `{by_fold[close[0]]}`? " if close else ""


def interval(semitones: int) -> str:
    if not semitones:
        return "same pitch"
    size = count(abs(semitones), "semitone") if semitones % 12 else count(abs(semitones) // 12, "octave")
    return f"{'up' if semitones > 0 else 'down'} {size}"


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(max(seconds, 0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def times(start: float, end: float) -> str:
    return f"{clock(start)}-{clock(end)}"


def licensed(notes: int) -> str:
    return f"{notes:,} licensed" if notes else "none licensed"


def manner(transposition: int, ratio: float | None) -> str:
    return interval(transposition) + (f", note values x{ratio:g}" if ratio not in (None, 1) else "")
