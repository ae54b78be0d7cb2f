"""From a sheet to the melody and the parts' lines, narrowed to the part and the bars that were asked for."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import groupby, pairwise

from plangate.errors import UnreadableError
from plangate.melody.lines import Line, Passage, lines
from plangate.melody.sheet import BEAT, Note, Part, Sheet
from plangate.melody.types import Melody, Score
from plangate.wording import listed

_CHOICES_SHOWN = 40


def extract(sheet: Sheet, part: str | int | None = None, bars: tuple[int, int] | None = None) -> Score:
    parts = [found for found in sheet.parts if found.notes]
    if not parts:
        raise UnreadableError("it holds no pitched notes; export the cue with its melody")
    found = [line for n, named in enumerate(_named(parts), 1) for line in lines(named, n, sheet.performed)]
    if part is not None:
        found = _chosen(found, parts, part)
    if bars is not None:
        found = _within(found, sheet, bars)
    melodies = tuple(_melody([Passage(line.name, line.notes)], sheet) for line in found)
    if all(line.inner for line in found[1:]):
        return Score(melodies[0], melodies, sheet.tempo)
    from plangate.melody.pick import pick

    return Score(_melody(pick(found, sheet), sheet), melodies, sheet.tempo)


def _named(parts: list[Part]) -> list[Part]:
    """Give each part a name of its own, so that a finding says which one it means."""
    uses = Counter(part.name.casefold() for part in parts)
    return [
        part._replace(name=f"{part.name} (part {number})" if part.name else f"part {number}")
        if not part.name or uses[part.name.casefold()] > 1
        else part
        for number, part in enumerate(parts, 1)
    ]


def _chosen(found: list[Line], parts: list[Part], wanted: str | int) -> list[Line]:
    text = _plain(str(wanted))
    names = {number: part.name for number, part in enumerate(_named(parts), 1)}
    numbers = {n for n, name in names.items() if text in (_plain(name), _plain(parts[n - 1].name) or None)}
    if isinstance(wanted, int) or not numbers:
        numbers = {n for n in names if text in (str(n), f"part {n}")}
    chosen = [line for line in found if line.part in numbers]
    chosen = chosen or [line for line in found if _plain(line.name) == text]
    if not chosen:
        choices = [f"{n} ({part.name})" if part.name else str(n) for n, part in enumerate(parts, 1)]
        raise UnreadableError(
            f"it has no pitched part {wanted!r}; choose {listed(choices, 'or', _CHOICES_SHOWN)}", key="part"
        )
    return chosen


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("♭", "b").replace("♯", "#").split())


def _within(found: list[Line], sheet: Sheet, bars: tuple[int, int]) -> list[Line]:
    """Keep one unbroken stretch: the first that plays the most of those bars."""
    first, last = bars
    runs = groupby(range(len(sheet.bars)), lambda index: first <= sheet.bars[index].number <= last)
    stretches = [list(run) for inside, run in runs if inside]
    asked = f"bar {first}" if first == last else f"bars {first}-{last}"
    if not stretches:
        numbers = [bar.number for bar in sheet.bars]
        raise UnreadableError(f"it has no {asked}; choose within {min(numbers)}-{max(numbers)}", key="bars")
    stretch = max(stretches, key=lambda run: len({sheet.bars[index].number for index in run}))
    start = sheet.bars[stretch[0]].start
    end = sheet.bars[stretch[-1] + 1].start if stretch[-1] + 1 < len(sheet.bars) else float("inf")

    def cut(notes: list[Note]) -> list[Note]:
        return notes[bisect_left(notes, start, key=_onset) : bisect_left(notes, end, key=_onset)]

    narrowed = [
        line._replace(notes=notes, source=cut(line.source)) for line in found if (notes := cut(line.notes))
    ]
    if not narrowed:
        raise UnreadableError(f"no note starts in {asked}; choose other bars or another part", key="bars")
    return narrowed


def _onset(note: Note) -> int:
    return note.onset


def _melody(passages: list[Passage], sheet: Sheet) -> Melody:
    notes = [note for passage in passages for note in passage.notes]
    onsets, held, pitches, *_ = zip(*notes, strict=True)
    gaps = [b - a for a, b in pairwise(onsets)]
    durations: list[int] = list(map(_as_written, held, gaps) if sheet.performed else map(min, held, gaps))
    durations.append(_as_written(held[-1], -(-held[-1] // BEAT) * BEAT) if sheet.performed else held[-1])
    bars = sheet.bars
    starts = [bar.start for bar in bars]
    homes = [bars[bisect_right(starts, onset, 1) - 1] for onset in onsets]
    return Melody(
        pitches,
        tuple([onset / BEAT for onset in onsets]),
        tuple([duration / BEAT for duration in durations]),
        tuple([passage.name for passage in passages for _ in passage.notes]),
        tuple([bar.number for bar in homes]),
        tuple(
            [(onset - bar.start + bar.lead + BEAT) / BEAT for onset, bar in zip(onsets, homes, strict=True)]
        ),
    )


def _as_written(held: int, gap: int) -> int:
    """A key let go a little early or late still fills the time to the next note."""
    if held > 0.76 * gap or gap <= BEAT // 3:
        return gap
    step = BEAT // 3 if held % (BEAT // 3) == 0 else BEAT // 4
    return min(max((held + step * 2 // 3) // step, 1) * step, gap)
