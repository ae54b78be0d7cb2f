"""Find the melody among the lines of an arrangement."""

from plangate.melody.lines import Line
from plangate.melody.sheet import Note, Sheet


def pick(lines: list[Line], sheet: Sheet) -> list[tuple[Line, list[Note]]]:
    tops = [line for line in lines if not line.inner] or lines
    best = max(
        tops, key=lambda line: sum(n.pitch - 50 for n in line.notes) * len(line.notes) / len(line.source)
    )
    return [(best, best.notes)]
