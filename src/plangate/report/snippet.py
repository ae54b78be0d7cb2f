"""A file's source lines with a location's marks drawn under them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from plangate.inert import one_line
from plangate.source import Location

Piece = tuple[str, str]
"""Text that is already inert, and its style."""

GUTTER = "bold blue"

_WIDEST = 100
_MOST_LINES = 4


def snippet(location: Location, label: str, mark: str, style: str, margin: int) -> Iterator[Piece]:
    yield f"{'':{margin}}--> ", GUTTER
    if not location.text:
        yield one_line(location.path + f": {label}" * bool(label)) + "\n", ""
        return
    yield one_line(str(location)) + "\n", ""
    lines = location.text.split("\n")
    stretches = defaultdict(list)
    for span in location.marks:
        row = min(span.line, len(lines))
        end = span.end_column if span.end_line == span.line else len(lines[row - 1]) + 1
        stretches[row].append((span.column - 1, max(end - 1, span.column)))
    rows = sorted(stretches)
    shown = rows if len(rows) <= _MOST_LINES else [*rows[: _MOST_LINES - 2], 0, rows[-1]]
    for row in shown:
        if not row:
            yield f"{'':{margin}} ...\n", GUTTER
            continue
        text, marks = _marked(lines[row - 1], stretches[row], mark)
        yield f"{row:>{margin}} | ", GUTTER
        yield text + "\n", ""
        yield f"{'':{margin}} | ", GUTTER
        yield marks + f" {one_line(label)}" * bool(label and row == rows[-1]), style
        yield "\n", ""


def _marked(line: str, stretches: list[tuple[int, int]], mark: str) -> tuple[str, str]:
    """A long line is cut to a window that opens shortly before its first mark."""
    start = 0 if stretches[-1][1] <= _WIDEST else max(stretches[0][0] - 16, 0)
    lead, end = "..." * bool(start), start + _WIDEST
    marks = ""
    for first, last in stretches:
        if first < end:
            left, right = (_width(lead + one_line(line[start : min(at, end)])) for at in (first, last))
            marks = marks.ljust(left) + mark * max(right - left, 1)
    return (lead + one_line(line[start:end]) + "..." * (len(line) > end)).rstrip(), marks


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
