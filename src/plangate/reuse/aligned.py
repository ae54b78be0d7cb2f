"""Two passages, one above the other, with their differences marked."""

from collections import Counter

from plangate.match.types import Passage
from plangate.melody import Melody
from plangate.melody.notes import key_of, note_name
from plangate.wording import shortened

_MOST_COLUMNS = 20


def aligned(passage: Passage, a: Melody, b: Melody, names: tuple[str, str]) -> tuple[str, ...]:
    """A dot faces a note that only one has, and `*` is under each note that differs beyond the key."""
    pairs = list(zip(passage.notes_a, passage.notes_b, strict=True))
    sign = -1 if passage.form == "inversion" else 1
    shift = Counter(a.pitches[i] - sign * b.pitches[j] for i, j in pairs).most_common(1)[0][0]
    key_a, key_b = key_of([a.pitches[i] for i, _ in pairs]), key_of([b.pitches[j] for _, j in pairs])
    columns = [(shortened(names[0], 24), shortened(names[1], 24), "")]
    for at, (i, j) in enumerate(pairs[: _MOST_COLUMNS + 1]):
        last_i, last_j = pairs[max(at - 1, 0)]
        columns += [(note_name(a.pitches[note], key_a), ".", "*") for note in _between(last_i, i)]
        columns += [(".", note_name(b.pitches[note], key_b), "*") for note in _between(last_j, j)]
        differs = a.pitches[i] - sign * b.pitches[j] != shift
        columns.append((note_name(a.pitches[i], key_a), note_name(b.pitches[j], key_b), "*" * differs))
    if len(columns) > _MOST_COLUMNS + 1:
        columns[_MOST_COLUMNS + 1 :] = [("...", "...", "")]
    widths = [max(map(len, column)) for column in columns]
    rows = (" ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True))
    return tuple(filter(None, rows))


def _between(last: int, note: int) -> range:
    return range(last + 1, note) if note >= last else range(last - 1, note, -1)
