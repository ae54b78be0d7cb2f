"""Find the melody among the lines of an arrangement.

The best line overall leads. A shortest path through the bars then hands the melody to another line where
that one is clearly more of a tune, at a price for each interruption, and to nobody where only accompaniment
plays. A line that merely introduces and answers a lead that carries the piece is left among the parts.
"""

from bisect import bisect_left
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from plangate.melody.lines import Line, Passage
from plangate.melody.sheet import BEAT, Note, Sheet
from plangate.melody.traits import Floats, Ints, Traits, measure

_SILENCE = -1
_INTERRUPTION = 2.0
"""The price of leaving or joining a line in mid-flow, in merit a bar."""
_CHANGE = 0.75
_FLOOR = 2.5
"""How far under the lead's merit a line may be and still be a tune."""
_OWN_BARS = 0.75
"""How much of a bar's merit is its own; the rest is its line's average."""
_PRESENCE = 0.3
_SONG_NOTES = 100
_MAX_CELLS = 4_000_000


def pick(lines: list[Line], sheet: Sheet) -> list[Passage]:
    lines = _candidates(lines)
    if len(lines) == 1:
        return [Passage(lines[0].name, lines[0].notes)]
    starts = _bar_starts(sheet, lines)
    traits = measure(lines, starts, sheet.performed)
    merit, lead = _merit_by_bar(traits)
    path = _best_path(merit, traits.counts > 0, lead)
    for _ in range(3):
        answering = _answering_lines(path, traits, merit, lead)
        if not answering:
            break
        merit[min(answering, key=lambda line: traits.presence[line] + traits.standing[line])] = -np.inf
        path = _best_path(merit, traits.counts > 0, lead)
    return _passages(path, lines, starts)


def _candidates(lines: list[Line]) -> list[Line]:
    """Each staff's top line. A stretch of bars may hold nothing but inner ones."""
    return [line for line in lines if not line.inner] or lines


def _bar_starts(sheet: Sheet, lines: list[Line]) -> Ints:
    """The bars in which a note starts. Short bars are taken together, to hold enough notes to judge."""
    end = max(line.notes[-1].onset for line in lines)
    shortest = max(5 * BEAT // 2, end * len(lines) // _MAX_CELLS)
    starts = [0]
    for bar in sheet.bars:
        if bar.start <= end and not bar.lead and (bar.start - starts[-1] >= shortest or bar is sheet.bars[0]):
            starts.append(bar.start)
    return np.unique(starts)


def _merit_by_bar(traits: Traits) -> tuple[Floats, int]:
    """Each line's merit above the floor in each bar, and the leading line."""
    weights = np.sqrt(traits.counts)
    average = (traits.merit * traits.counts).sum(axis=1) / traits.counts.sum(axis=1)
    overall = average + traits.standing
    lead = int((overall + traits.presence).argmax())
    overall += _PRESENCE * traits.presence
    nearby = _spread(traits.merit * weights) / np.maximum(_spread(weights), 1e-9)
    merit = overall[:, None] + _OWN_BARS * (nearby - average[:, None]) - overall[lead] + _FLOOR
    return merit, lead


def _spread(values: Floats) -> Floats:
    padded = np.pad(values, ((0, 0), (1, 1)))
    return np.asarray(values + 0.25 * (padded[:, 2:] + padded[:, :-2]))


def _best_path(merit: Floats, sounding: NDArray[np.bool_], lead: int) -> Ints:
    """For each bar, the line that has the melody, or _SILENCE."""
    gains = np.where(sounding, merit, -0.05).T
    gains[:, lead] = np.where(sounding[lead], np.maximum(merit[lead], 0.5), 0)
    gains = np.column_stack([gains, np.zeros(len(gains))])
    flowing = np.pad(sounding, ((0, 1), (1, 0))).T
    # Coming in after a rest, or stopping before one, interrupts nothing.
    prices = _CHANGE / 2 + _INTERRUPTION / 2 * (flowing[:-1] & flowing[1:])
    total = np.zeros(gains.shape[1])
    sources, switched = [], []
    for gain, price in zip(gains, prices, strict=True):
        leaving = total - price
        source = int(leaving.argmax())
        arriving = leaving[source] - price
        sources.append(source)
        switched.append(arriving > total)
        total = np.maximum(total, arriving) + gain
    path = [int(total.argmax())]
    for source, switch in zip(sources[:0:-1], switched[:0:-1], strict=True):
        path.append(source if switch[path[-1]] else path[-1])
    found = np.array(path[::-1])
    return np.where(found == len(merit), _SILENCE, found)


def _answering_lines(path: Ints, traits: Traits, merit: Floats, lead: int) -> list[int]:
    """The lines that fill a song's gaps.

    Each shows two of three signs: it opens the piece and returns, it plays a tune of its own against the
    melody, and it has the melody for less time than the others do.
    """
    bars = np.flatnonzero(path != _SILENCE)
    sung = bars[traits.counts[path[bars], bars] > 0]
    notes = np.bincount(path[sung], traits.counts[path[sung], sung], len(merit))
    tuneful = (traits.counts > 1) & (merit > 0)
    answering = []
    for line in np.flatnonzero(notes).tolist():
        others = sung[path[sung] != line]
        if line == lead or notes.sum() - notes[line] < _SONG_NOTES:
            continue
        own = sung[path[sung] == line]
        against = tuneful[line, np.union1d(others, np.flatnonzero(tuneful[lead]))].sum()
        signs = (own[0] < others[0] < own[-1], against > 0.3 * len(own), len(own) < 0.8 * len(others))
        if sum(map(bool, signs)) >= 2:
            answering.append(line)
    return answering


def _passages(path: Ints, lines: list[Line], starts: Ints) -> list[Passage]:
    """Cut the lines at barlines, then let each take its upbeat and its last notes from the lulls."""
    edges = [*starts.tolist(), max(line.notes[-1].onset for line in lines) + 1]
    spans: list[tuple[Line, int, int]] = []
    for index, run in groupby(range(len(path)), path.tolist().__getitem__):
        bars = list(run)
        if index != _SILENCE:
            first, last = (_count_before(lines[index].notes, edges[at]) for at in (bars[0], bars[-1] + 1))
            spans += [(lines[index], first, last)] if first < last else []
    passages: list[Passage] = []
    free = -1
    for at, (line, first, last) in enumerate(spans):
        notes = line.notes
        following = spans[at + 1][0].notes[spans[at + 1][1]].onset if at + 1 < len(spans) else edges[-1]
        reach = notes[first].onset - 4 * BEAT
        while (
            first and notes[first - 1].onset >= max(free, reach) and _joined(notes[first - 1], notes[first])
        ):
            first -= 1
        reach = min(following, notes[last - 1].onset + 4 * BEAT)
        while last < len(notes) and notes[last].onset < reach and _joined(notes[last - 1], notes[last]):
            last += 1
        passages.append(Passage(line.name, notes[first:last]))
        free = notes[last - 1].onset + max(min(notes[last - 1].duration, BEAT), 1)
    return passages


def _count_before(notes: list[Note], time: int) -> int:
    return bisect_left(notes, time, key=lambda note: note.onset)


def _joined(note: Note, following: Note) -> bool:
    return following.onset - note.onset - note.duration < BEAT and following.onset - note.onset <= 2 * BEAT
