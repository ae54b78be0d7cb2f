"""What each column of a cue sheet holds, by its heading."""

import re
from collections.abc import Sequence

from plangate.draft.names import slug
from plangate.draft.table import Row
from plangate.errors import UnreadableError
from plangate.melody.notes import parse_note, words
from plangate.melody.score import SUFFIXES

HEADINGS = {
    "cue_id": "cue id, id, cue code, cue, cue number, cue no, cue name, cue title, title, name, track name, track",
    "theme_id": "theme id, theme, theme name, leitmotif",
    "theme_family": "theme family, family",
    "head_cell": "head cell, hook head cell, hook, hook notes, cell, head, motif, motive, pitches",
    "durations": "durations, hook durations, head cell durations, note durations, note lengths, rhythm, beats",
    "parent": "parent, parent quotation, parent theme",
    "parent_notes": "parent notes, parent quotation notes",
    "score": "score, melody score, score file, score path, midi, midi file, musicxml, file, file name, path",
    "part": "part, melody part",
    "bars": "bars, melody bars, bar range, measures",
    "tune": "tune, tune number",
    "melody": "melody notes, melody, whole melody",
    "melody_durations": "melody durations, melody rhythm",
    "melodic": "melodic",
    "partner": "partner, partners, leitmotif references, references, reprise of, reprises, quotes",
    "earned_at": "earned at, earned, story node, node",
    "quoted": "quoted notes, notes quoted, reference notes, partner notes",
    "why": "why, reason",
    "lyrics": "lyrics file, lyrics",
    "render": "render, render file, audio, audio file",
}
"""Each field's headings. Where a sheet has two of them, the earlier one is used."""

_FIELDS = {
    heading.replace(" ", ""): (field, rank)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}
# These words have other meanings too, so they are ours only over cells that look like ours.
_EVERYDAY = {
    "bars": r"\d+\s*[-–—]\s*\w+|\w+-\d+",
    "durations": r"[\[\d./]+[\s,;|]+[\d.].*",
    "tune": r"\d+",
    "lyrics": r".*\.(txt|lrc)",
    "render": r".*\.(wav|flac|ogg|mp3|aiff?)",
    "score": rf".*({'|'.join(map(re.escape, SUFFIXES))}|\.mscz|\.sib|\.dorico|\.musx)",
}


def likeness(cells: list[str]) -> int:
    """How many of our fields a row names, if it names the cue's."""
    fields = {_FIELDS[key][0] for key in map(_key, cells) if key in _FIELDS}
    return len(fields) if "cue_id" in fields else 0


def columns(header: Row, rows: Sequence[Row]) -> dict[str, int]:
    """The column of each field that the sheet gives."""
    claims: dict[tuple[str, int], int] = {}
    for column, heading in enumerate(header.cells):
        cells = [row.cells[column] for row in rows if column < len(row.cells) and row.cells[column]]
        if cells and (claim := _claim(_key(heading), cells)) and claims.setdefault(claim, column) != column:
            raise UnreadableError(f"two columns are headed `{heading}`; rename one", line=header.line)
    return {field: column for (field, _), column in sorted(claims.items(), reverse=True)}


def _claim(key: str, cells: list[str]) -> tuple[str, int] | None:
    if key in ("notes", "tune") and any(map(_is_notes, cells)):
        return "head_cell", len(_FIELDS)
    if key == "notes" and all(cell.isdecimal() for cell in cells):
        return "quoted", len(_FIELDS)
    if key == "melody" and _holds("score", cells) and not any(map(_is_notes, cells)):
        return "score", len(_FIELDS)
    claim = _FIELDS.get(key)
    return None if claim and claim[0] in _EVERYDAY and not _holds(claim[0], cells) else claim


def _holds(field: str, cells: list[str]) -> bool:
    return any(re.fullmatch(_EVERYDAY[field], cell[:1000], re.IGNORECASE | re.DOTALL) for cell in cells)


def _is_notes(cell: str) -> bool:
    try:
        return len([parse_note(word) for word in words(cell[:1000])[:3]]) == 3
    except ValueError:
        return False


def _key(heading: str) -> str:
    """Case, punctuation and a hint in brackets, as in `Durations (beats)`, make no difference."""
    return slug(heading[:100].partition("(")[0]).replace("_", "").casefold()
