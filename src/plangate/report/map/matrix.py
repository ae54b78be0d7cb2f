"""The pair matrix. Cues with one tune stand together, so a crowd costs a few numbers a row."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from plangate.report.map.pairs import Pair
from plangate.report.map.types import STATUSES, Matrix, Status


def matrix_of(statuses: Mapping[Pair, Status], ranks: Sequence[int]) -> Matrix:
    """`ranks` has each cue's seniority."""
    partners: dict[int, dict[int, int]] = defaultdict(dict)
    for (a, b), status in statuses.items():
        partners[a][b] = partners[b][a] = STATUSES.index(status)
    senior = {cue: min((cue, *some), key=ranks.__getitem__) for cue, some in partners.items()}
    cues = sorted(partners, key=lambda cue: (ranks[senior[senior[cue]]], ranks[senior[cue]], ranks[cue]))
    place = {cue: at for at, cue in enumerate(cues)}
    rows = (
        sorted((place[other], status) for other, status in partners[cue].items() if place[other] < row)
        for row, cue in enumerate(cues)
    )
    return Matrix(cues, [_runs(cells) for cells in rows])


def _runs(cells: list[tuple[int, int]]) -> list[int]:
    runs: list[int] = []
    for column, status in cells:
        if runs and runs[-3] + runs[-2] == column and runs[-1] == status:
            runs[-2] += 1
        else:
            runs += [column, 1, status]
    return runs
