"""The rows of a table as spreadsheets save it: any common separator, and anything above the header."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from plangate.errors import UnreadableError

MOST_ROWS = 20_000
MOST_COLUMNS = 500
_SEPARATORS = ",;\t|"
_BLANK = f"{_SEPARATORS} \n"
_HEADER_WITHIN = 50
_LINES_A_ROW = 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Empty when the row's quotation marks don't pair up."""


def read_table(text: str, likeness: Callable[[list[str]], int]) -> tuple[Row, list[Row]] | None:
    """The row most like a header, and the rows under it that hold anything; None if no row is like one."""
    lines = io.StringIO(text, newline=None).readlines()
    best, most = None, (1, 0)
    for separator in _SEPARATORS:
        for row in islice(_rows(lines, separator), _HEADER_WITHIN):
            if (merit := (likeness(row.cells[:MOST_COLUMNS]), len(row.cells))) > most:
                best, most = (row, separator), merit
    if best is None:
        return None
    header, separator = best
    if len(header.cells) > MOST_COLUMNS:
        raise UnreadableError(f"it has more than the limit of {MOST_COLUMNS} columns; delete some")
    rows = list(islice((row for row in _rows(lines, separator) if row.line > header.line), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise UnreadableError(f"it has more than the limit of {MOST_ROWS:,} rows; split it")
    return header, [row for row in rows if row.cells != header.cells]


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """A stray quotation mark spoils its own row. Read in one go, it would swallow the rows after it."""
    at = 0
    while at < len(lines):
        if not lines[at].strip(_BLANK):  # A spreadsheet may save a million of these.
            at += 1
            continue
        ahead = (lines[line] for line in range(at, min(at + _LINES_A_ROW, len(lines))))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            yield Row(at + 1, [])
            at += 1
            continue
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(at + 1, cells)
        at += reader.line_num
