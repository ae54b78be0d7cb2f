"""One draft for each row of a cue sheet."""

import functools
import os
import re
from collections import defaultdict
from pathlib import Path

from plangate.draft.columns import columns, likeness
from plangate.draft.names import folded, slug
from plangate.draft.table import Row, read_table
from plangate.draft.types import Draft, Problem
from plangate.errors import UnreadableError
from plangate.files import MIB, read_text, shown
from plangate.melody.notes import words
from plangate.melody.score import SUFFIXES
from plangate.project.discovery import walk

SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
LARGEST_SHEET = 8 * MIB
_NOTHING = ("-", "–", "—", "n/a")


class CueSheet:
    def __init__(self, file: Path) -> None:
        table = read_table(read_text(file, LARGEST_SHEET), likeness)
        if table is None:
            raise UnreadableError("it has no header row; head the columns, as in `cue_id,head_cell,score`")
        self.file = file
        self.header, rows = table
        self.rows = [row._replace(cells=[_value(cell) for cell in row.cells]) for row in rows if _is_cue(row)]
        self.columns = columns(self.header, self.rows)
        if "cue_id" not in self.columns:
            raise UnreadableError(
                "it names no cue under its header; add a row for each", line=self.header.line
            )

    @property
    def other_headings(self) -> list[str]:
        return [text for at, text in enumerate(self.header.cells) if text and at not in self.columns.values()]

    def drafts(self) -> list[Draft | Problem]:
        found: list[Draft | Problem] = []
        lines: dict[str, int] = {}
        for row in self.rows:
            draft = self._draft(row)
            if (
                isinstance(draft, Draft)
                and (first := lines.setdefault(folded(draft.cue_id), row.line)) != row.line
            ):
                draft = Problem(draft.origin, f"line {first} has this id too. Give each cue one row")
            found.append(draft)
        return found

    def _draft(self, row: Row) -> Draft | Problem:
        origin, headings = f"{shown(self.file)}:{row.line}", self.header.cells
        if not row.cells:
            return Problem(origin, 'a quotation mark is left open. Close it, or double it ("") inside a cell')
        if any(row.cells[len(headings) :]):
            return Problem(
                origin, "the row has more cells than the header. Put quotes round a cell with commas"
            )
        cells = {at: cell for at, cell in enumerate(row.cells) if cell}
        fields = {field: cells.pop(at) for field, at in self.columns.items() if at in cells}
        if "cue_id" not in fields:
            return Problem(origin, f"the row has no `{headings[self.columns['cue_id']]}`. Fill it in")
        _settle(fields)
        cue_id = " ".join(fields.pop("cue_id").split())
        remarks = [f"{headings[at] or f'Column {at + 1}'}: {cell}" for at, cell in cells.items()]
        score = self._score(fields, cue_id)
        for field in fields.keys() & {"lyrics", "render"}:
            fields[field] = str(self._file(fields[field]))
        return Draft(origin, cue_id, fields, score, remarks=remarks)

    def _score(self, fields: dict[str, str], cue_id: str) -> Path | None:
        """The score that the row names; for a row with no melody, the one that is named after the cue."""
        if "score" in fields:
            named = self._file(fields.pop("score"))
            # Path.exists raises on a name that is too long.
            beside = [] if os.path.lexists(named) else self._scores.get(folded(slug(named.stem)), [])
            found = [file for file in beside if file.name == named.name and named.parent == self.file.parent]
            return found[0] if len(found) == 1 else named
        found = (
            [] if "melody" in fields or "head_cell" in fields else self._scores.get(folded(slug(cue_id)), [])
        )
        return found[0] if len(found) == 1 else None

    def _file(self, name: str) -> Path:
        return self.file.parent / name.replace("\\", "/")

    @functools.cached_property
    def _scores(self) -> dict[str, list[Path]]:
        """The scores beside the sheet and in `scores/` there, by name."""
        folder, by_name = self.file.parent, defaultdict(list)
        files = [file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES]
        files += walk(folder / "scores", SUFFIXES) if (folder / "scores").is_dir() else ()
        for file in files:
            by_name[folded(slug(file.stem))].append(file)
        return by_name


def _value(cell: str) -> str:
    return "" if cell.lower() in _NOTHING else cell


def _is_cue(row: Row) -> bool:
    """A lone cell that starts with `# ` is a comment."""
    return not (len(row.cells) == 1 and row.cells[0].startswith("# "))


def _settle(fields: dict[str, str]) -> None:
    """One column may serve two keys. The rest of the row says which."""
    if "durations" in fields and "melody" in fields and "head_cell" not in fields:
        fields.setdefault("melody_durations", fields.pop("durations"))
    if "quoted" in fields and "parent" in fields and "partner" not in fields:
        fields.setdefault("parent_notes", fields.pop("quoted"))
    for notes, durations in (("head_cell", "durations"), ("melody", "melody_durations")):
        if notes in fields and durations in fields:
            fields[durations] = _with_points(fields[durations], len(words(fields[notes])))


def _with_points(durations: str, entries: int) -> str:
    """Read `1 0,5 0,5` with decimal commas when that, and only that, gives one duration for each entry."""
    pointed = re.sub(r"(?<=\d),(?=\d)", ".", durations)
    return pointed if len(words(pointed)) == entries != len(words(durations)) else durations
