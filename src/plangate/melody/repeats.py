"""From written order to played order: repeat signs, endings, jumps and ties, for every kind of notation."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from plangate.errors import UnreadableError
from plangate.melody.sheet import (
    BEAT,
    MAX_BARS,
    MAX_BEATS,
    MAX_NOTES,
    MAX_PARTS,
    Bar,
    Note,
    Part,
    Sheet,
    require_at_most,
)

_SIGNS = {
    "dacapo": r"d\.? ?c\.?( ?al.*)?|da ?capo.*",
    "dalsegno": r"d\.? ?s\.?( ?al.*)?|dal ?segno.*",
    "tocoda": r"(to|al|da) ?coda.*",
    "coda": "coda",
    "segno": "segno",
    "fine": r"fine\.?",
}
_SIGN = re.compile("|".join(f"(?P<{sign}>{words})" for sign, words in _SIGNS.items()), re.IGNORECASE)
_TIE_SLACK = BEAT // 64
_MAX_PART_BARS = 1_000_000


@dataclass(slots=True)
class WrittenBar:
    start: int
    length: int = 0
    number: int = 0
    metre: int = 0
    """The length of a full bar; 0 in free time."""
    tempo: float | None = None
    opens: bool = False
    plays: int = 0
    """How often the passage that ends here is played; 0 without a closing repeat sign."""
    endings: frozenset[int] = frozenset()
    """The passes that play this bar, when it is under a bracket."""
    signs: set[str] = field(default_factory=set)
    section: str | None = None
    """The label of the section that starts here."""


def sign_named(words: str) -> set[str]:
    """The jump or landmark that a direction such as "D.C. al Fine" stands for, if any."""
    found = _SIGN.fullmatch(words.strip())
    return {found.lastgroup} if found and found.lastgroup else set()


def passes(text: str) -> frozenset[int]:
    """The passes that a bracket such as "1, 3" or "1-3" names."""
    spans = re.findall(r"(\d{1,2})(?:\s*-\s*(\d{1,2}))?", text[:200])
    return frozenset(n for first, last in spans for n in range(int(first), int(last or first) + 1))


def perform(parts: list[Part], bars: list[WrittenBar], form: Sequence[str] = ()) -> Sheet:
    """Play the parts through. `form` lists section labels in played order, where the score gives one."""
    require_at_most(len(parts), MAX_PARTS, "parts")
    require_at_most(len(bars), MAX_BARS, "bars")
    if not all(0 <= note.pitch <= 127 for part in parts for note in part.notes):
        raise UnreadableError("a note lies outside the range of MIDI; check its octave")
    order: list[int] = []
    for index in _by_form(bars, form) if form else _by_signs(bars, range(len(bars))):
        order.append(index)
        require_at_most(len(order), MAX_BARS, "bars")
    # Signs that contradict each other must not cost the gate any written music.
    order += sorted(set(range(len(bars))) - set(order))

    played, now = [], 0
    for index in order:
        played.append(Bar(now, bars[index].number, _lead(bars, index)))
        now += bars[index].length
    require_at_most(now // BEAT, MAX_BEATS, "beats")
    require_at_most(len(parts) * len(order), _MAX_PART_BARS, "bars in all its parts")
    room, unfolded = MAX_NOTES, []
    for part in parts:
        notes = _unfold(sorted(part.notes), bars, order, played, room)
        room -= len(notes)
        unfolded.append(part._replace(notes=_merge_ties(notes)))
    return Sheet(unfolded, played, _mean_tempo(bars, order))


def _lead(bars: list[WrittenBar], index: int) -> int:
    bar = bars[index]
    upbeat = index == 0 or bars[index - 1].length + bar.length <= bar.metre
    return max(bar.metre - bar.length, 0) if upbeat and len(bars) > 1 else 0


def _by_form(bars: list[WrittenBar], form: Sequence[str]) -> Iterator[int]:
    starts = [index for index, bar in enumerate(bars) if bar.section]
    ends = [*starts[1:], len(bars)]
    sections = {bars[start].section: range(start, end) for start, end in zip(starts, ends, strict=False)}
    if not all(label in sections for label in form):
        yield from _by_signs(bars, range(len(bars)))
        return
    yield from range(starts[0])
    for label in form:
        yield from _by_signs(bars, sections[label])


def _by_signs(bars: list[WrittenBar], span: range) -> Iterator[int]:
    last_pass = _last_passes(bars, span)
    index = start = span.start
    turn = 1
    while index < span.stop:
        bar = bars[index]
        past_brackets = index - 1 in last_pass and not bar.endings
        if index != start and (past_brackets or (bar.opens and turn == 1) or (bar.opens and not bar.endings)):
            start, turn = index, 1
        if bar.endings and turn not in bar.endings:
            index += 1
            continue
        yield index
        if bar.plays and turn < (last_pass[index] if bar.endings else bar.plays):
            index, turn = start, turn + 1
            continue
        if bar.signs & {"dacapo", "dalsegno"}:
            yield from _after_jump(bars, span, index, last_pass)
            return
        index += 1
        if bar.plays:
            start, turn = index, 1


def _last_passes(bars: list[WrittenBar], span: range) -> dict[int, int]:
    """For each bar under a bracket, the last pass that its group of brackets names."""
    last: dict[int, int] = {}
    for bracketed, run in groupby(span, lambda index: bool(bars[index].endings)):
        if bracketed:
            group = list(run)
            final = max(max(bars[index].endings) for index in group)
            # A final bracket is often left out: the repeat sign under the one before implies it.
            final += bool(bars[group[-1]].plays) and len({bars[index].endings for index in group}) == 1
            last.update(dict.fromkeys(group, final))
    return last


def _after_jump(bars: list[WrittenBar], span: range, jump: int, last_pass: dict[int, int]) -> Iterator[int]:
    """Go back once, without repeats, as far as the Fine or the leap to the coda; then play what follows."""
    segnos = [index for index in range(span.start, jump + 1) if "segno" in bars[index].signs]
    start = segnos[0] if segnos and "dalsegno" in bars[jump].signs else span.start
    for index in range(start, jump + 1):
        bar = bars[index]
        if not bar.endings or last_pass[index] in bar.endings:
            yield index
            if bar.signs & {"fine", "tocoda"} or ("coda" in bar.signs and index > start):
                break
    yield from _without_jumps(bars, range(jump + 1, span.stop))


def _without_jumps(bars: list[WrittenBar], span: range) -> Iterator[int]:
    for index in span:
        bars[index].signs -= {"dacapo", "dalsegno"}
    return _by_signs(bars, span)


def _unfold(
    notes: list[Note], bars: list[WrittenBar], order: list[int], played: list[Bar], room: int
) -> list[Note]:
    onsets = [note.onset for note in notes]
    edges = [0, *(bisect_left(onsets, bar.start) for bar in bars[1:]), len(notes)]
    count = sum(edges[index + 1] - edges[index] for index in order)
    require_at_most(MAX_NOTES - room + count, MAX_NOTES, "notes")
    unfolded: list[Note] = []
    for index, bar in zip(order, played, strict=True):
        written = notes[edges[index] : edges[index + 1]]
        shift = bar.start - bars[index].start
        unfolded += [Note(note[0] + shift, *note[1:]) for note in written] if shift else written
    return sorted(unfolded)


def _merge_ties(notes: list[Note]) -> list[Note]:
    merged: list[Note] = []
    waiting: dict[int, list[int]] = {}
    for note in notes:
        held = _take_tie(merged, waiting[note.pitch], note) if waiting.get(note.pitch) else None
        if held is None:
            held = len(merged)
            merged.append(note)
        else:
            merged[held] = merged[held]._replace(duration=note.onset + note.duration - merged[held].onset)
        if note.tied:
            waiting[note.pitch] = [*waiting.get(note.pitch, ())[-7:], held]
    return merged


def _take_tie(merged: list[Note], waiting: list[int], note: Note) -> int | None:
    """The tied note that ends where `note` starts, in its own voice if there is a choice."""
    ending = [i for i in waiting if abs(merged[i].onset + merged[i].duration - note.onset) <= _TIE_SLACK]
    if not ending:
        return None
    held = min(ending, key=lambda i: (merged[i].staff != note.staff, merged[i].voice != note.voice))
    waiting.remove(held)
    return held


def _mean_tempo(bars: list[WrittenBar], order: list[int]) -> float | None:
    tempo = next((bar.tempo for bar in bars if bar.tempo), None)
    if tempo is None:
        return None
    tempos = []
    for bar in bars:
        tempo = bar.tempo or tempo
        tempos.append(tempo)
    minutes = sum(bars[index].length / tempos[index] for index in order)
    return round(sum(bars[index].length for index in order) / minutes, 3) if minutes else tempo
