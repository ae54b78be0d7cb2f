"""Keys that are ours but misspelt or misplaced.

A pipeline's own keys pass at the top of a plan and in `hook`, so a slip there would silently drop notes or a
declaration. A key that is also an everyday word counts as ours only when its value looks like ours.
"""

import functools
import re
from collections.abc import Iterator
from typing import Any

from plangate.plan.document import Keys
from plangate.plan.schema import ClearedUse, Hook, Plan, Quotation, Reference, WholeMelody, keys_of
from plangate.wording import did_you_mean, letters, listed, shortened

BLOCKS: dict[tuple[str, ...], type] = {
    (): Plan,
    ("hook",): Hook,
    ("melody",): WholeMelody,
    ("hook", "parent_quotation"): Quotation,
    ("leitmotif_references",): Reference,
    ("cleared_uses",): ClearedUse,
}
_ABBREVIATIONS = {"leitmotifref": "leitmotif_references", "parentquote": "parent_quotation"}
_NOTES = r"\W*(([a-g][#♯b♭-]?\d|\d{2,3}|r)\W+){3}"
_SEVERAL_NUMBERS = r"\W*[\d./]+['\", |]+[\d.]"
_LOOKS_LIKE_OURS = {
    "notes": _NOTES,
    "durations": _SEVERAL_NUMBERS,
    "score": r".*\.(midi?|musicxml|xml|mxl|abc|krn)$",
    "bars": r"\d+\s*[-–]\s*\d+$",
}
# At the top of a plan these say something else: where the file came from, or the rights in it.
_EVERYDAY = ("source", "licence", "tune")


def block_of(keys: Keys) -> tuple[str, ...]:
    return tuple(key for key in keys if isinstance(key, str))


def stray_keys(data: dict[str, Any]) -> Iterator[tuple[Keys, str, str]]:
    """(keys, message, fix) for each slip in the two blocks that let unknown keys pass."""
    has_score = isinstance(data.get("melody"), dict) and "score" in data["melody"]
    for block, values in (((), data), (("hook",), data.get("hook"))):
        for key, value in values.items() if isinstance(values, dict) else ():
            meant = _meant(key, block)
            if meant is None or (meant[1] in ("part", "bars") and not has_score):
                continue
            if meant[1] in _LOOKS_LIKE_OURS and not re.match(_LOOKS_LIKE_OURS[meant[1]], f"{value}".lower()):
                continue
            yield (*block, key), *_advice(key, block, *meant)


def unknown_key(key: str, block: tuple[str, ...]) -> tuple[str, str]:
    """(message, fix) for a key in a block that allows only ours."""
    if meant := _meant(key, block):
        return _advice(key, block, *meant)
    names = list(keys_of(BLOCKS[block]))
    fix = f"{did_you_mean(key, names)}The keys here are {listed([f'`{name}`' for name in names])}."
    return f"`{shortened(key)}` is not a key of `{block[-1]}`", fix


def _advice(key: str, block: tuple[str, ...], home: tuple[str, ...], name: str) -> tuple[str, str]:
    if block == ("hook",) and name == "notes":
        return f"the notes of a hook are not called `{key}`", "Write `head_cell`."
    if home == block:
        return f"`{key}` is misspelt", f"Write `{name}`."
    place = f"under `{'.'.join(home)}`" if home else "at the top of the plan, with no indent"
    return f"`{key}` is in the wrong place", f"Put `{name}` {place}."


@functools.lru_cache(maxsize=1024)
def _meant(key: str, block: tuple[str, ...]) -> tuple[tuple[str, ...], str] | None:
    """The block and key that were meant, looking in the key's own block first."""
    if key in keys_of(BLOCKS[block]) or len(key) > 40:
        return None
    typed = letters(key)
    for home in (block, *BLOCKS):
        for name in keys_of(BLOCKS[home]):
            if home != block and name in _EVERYDAY:
                continue
            ours = letters(name)
            # Short words have innocent neighbours (`part`, `port`), so away from home they must match exactly.
            slips = 2 if len(ours) > 7 else int(home == block)
            if _ABBREVIATIONS.get(typed.rstrip("s")) == name or (
                typed[:1] == ours[:1] and _within(typed, ours, slips)
            ):
                return home, name
    return None


def _within(a: str, b: str, slips: int) -> bool:
    """Whether that many wrong, missing, extra or swapped letters turn one word into the other."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    if not a or not b or not slips:
        return max(len(a), len(b)) <= slips
    rests = [(a[1:], b[1:]), (a[1:], b), (a, b[1:])] + [(a[2:], b[2:])] * (a[:2] == b[1::-1])
    return any(_within(x, y, slips - 1) for x, y in rests)
