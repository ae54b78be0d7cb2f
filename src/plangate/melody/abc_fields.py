"""The values of ABC's fields: key, metre, unit length and tempo."""

import functools
import re

from plangate.melody.sheet import BEAT

ACCIDENTALS = {"^": 1, "^^": 2, "_": -1, "__": -2, "=": 0}
_FIFTHS = "FCGDAEB"
_MODES = {
    "lyd": 1,
    "maj": 0,
    "ion": 0,
    "mix": -1,
    "dor": -2,
    "min": -3,
    "aeo": -3,
    "m": -3,
    "phr": -4,
    "loc": -5,
}
_KEY = re.compile(rf"([A-G])([#b]?)\s*(?:({'|'.join(_MODES)})[a-z]*)?(?![a-z=])", re.IGNORECASE)
_GERMAN_KEYS = {"H": "B", "Es": "Eb", "As": "Ab", "Des": "Db", "Fis": "F#"}
_CLEF = re.compile(r"=|treble|bass|alto|tenor|bari|mezzo|soprano|perc|[_^]", re.IGNORECASE)
_FRACTION = re.compile(r"(\d{1,3})\s*/\s*([1-9]\d{0,2})")


@functools.lru_cache(maxsize=256)
def key_signature(value: str) -> dict[str, int] | None:
    """Semitones added to each capital letter; None when the field sets only a clef."""
    value = value.replace("♯", "#").replace("♭", "b")
    value = _GERMAN_KEYS.get(value, re.sub(r"^([A-G])n\b", r"\1", value))
    if key := _KEY.match(value):
        fifths = _FIFTHS.index(key[1].upper()) - 1 + {"#": 7, "b": -7}.get(key[2].lower(), 0)
        fifths += _MODES[(key[3] or "maj").lower()]
    elif value[:2] in ("HP", "Hp"):
        fifths = 2
    elif not value or value.lower().startswith("none"):
        fifths = 0
    elif _CLEF.search(value):
        return None
    else:
        raise ValueError("has a key that is not one such as G, F#m or Ddor")
    if re.search(r"\bexp\b", value):
        fifths = 0
    signature = {letter: (fifths - at + 6) // 7 for at, letter in enumerate(_FIFTHS)}
    for sign, letter in re.findall(r"(?:(?<=\s)|(?<=[_^=][A-Ga-g]))(\^\^|__|[_^=])([A-Ga-g])", value):
        signature[letter.upper()] = ACCIDENTALS[sign]
    return signature


def metre(value: str) -> tuple[int, int]:
    """The beats in a bar and the note value that they count. Free time has no beats."""
    if found := re.match(r"\(?(\d{1,3}(?:\s*\+\s*\d{1,3})*)\)?\s*/\s*([1-9]\d{0,2})", value):
        return sum(map(int, found[1].split("+"))), int(found[2])
    return {"C": (4, 4), "C|": (2, 2)}.get(value.upper(), (0, 4))


def unit_length(value: str) -> int:
    found = _FRACTION.match(f"{value}/1")
    if not found or not int(found[1]):
        raise ValueError("has a note length that is not a fraction such as 1/8")
    return 4 * BEAT * int(found[1]) // int(found[2])


def tempo(value: str, unit: int) -> float | None:
    counted, _, pace = re.sub(r'"[^"]*"', "", value).rpartition("=")
    figure = re.match(r"\s*(\d{1,4})", pace)
    beats = sum(4 * int(top) / int(bottom) for top, bottom in _FRACTION.findall(counted))
    return int(figure[1]) * (beats or (unit / BEAT if counted else 1)) if figure else None


def form(value: str) -> list[str]:
    """The sections that a header such as `P:(AB)2C` plays; none when it is prose."""
    text = re.sub(r"[\s.]", "", value)
    if not re.fullmatch(r"[A-Z()\d]+", text):
        return []
    expand = re.compile(r"\(([A-Z]*)\)(\d?)(?!\d)|([A-Z])(\d)(?!\d)")
    while len(text) < 1000 and (found := expand.search(text)):
        played = (found[1] or found[3] or "") * int(found[2] or found[4] or 1)
        text = text[: found.start()] + played + text[found.end() :]
    return list(text) if text.isalpha() else []
