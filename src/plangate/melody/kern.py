"""Humdrum kern. music21 reads the notes; the spines are followed here, because it loses nested splits."""

import functools
import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from music21.humdrum.spineParser import hdStringToNote

from plangate.errors import UnreadableError
from plangate.melody.repeats import WrittenBar, perform
from plangate.melody.sheet import (
    BEAT,
    MAX_BARS,
    MAX_LINES,
    MAX_NOTES,
    MAX_PARTS,
    Note,
    Part,
    Sheet,
    printable,
    require_at_most,
)

_ENGRAVING = re.compile(r"[^0-9%.a-gA-Gr#\-]")


class _Token(NamedTuple):
    duration: int
    pitch: int | None


@dataclass(slots=True)
class _Staff:
    name: str = ""
    group: str = ""
    """Staves with the same `*part` number belong to one instrument."""
    notes: list[Note] = field(default_factory=list)


@dataclass(slots=True)
class _Spine:
    staff: _Staff | None
    """None in a spine of words or dynamics."""
    busy_until: int = 0


def read(data: bytes) -> Sheet:
    reader = _Reader()
    # Only comments and words can be anything but ASCII, and old files have them in any encoding.
    lines = data.decode("utf-8-sig", "replace").splitlines()
    require_at_most(len(lines), MAX_LINES, "lines")
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("!"):
            try:
                reader.row(re.split(r"\t+", line.strip()))
            except ValueError as error:
                raise UnreadableError(
                    f"line {number} {error}; correct it or export the score again"
                ) from None
    if not reader.staves:
        raise UnreadableError("it has no **kern spine; export the score as kern again")
    if reader.spines:
        raise UnreadableError("the kern file is cut short: its spines don't end with *-; export it again")
    reader.bars[-1].length = reader.now - reader.bars[-1].start
    return perform(_parts(reader.staves), [bar for bar in reader.bars if bar.length], reader.form)


def _parts(staves: list[_Staff]) -> list[Part]:
    groups: dict[str | int, list[_Staff]] = {}
    for index, staff in enumerate(reversed(staves)):  # The top staff is the rightmost spine.
        keyboard = staff.name if staff.name.lower() in ("piano", "cemba", "organ", "forte") else ""
        groups.setdefault(staff.group or keyboard or index, []).append(staff)
    return [
        Part(
            group[0].name,
            [note._replace(staff=n) for n, staff in enumerate(group, 1) for note in staff.notes],
        )
        for group in groups.values()
    ]


class _Reader:
    def __init__(self) -> None:
        self.spines: list[_Spine] = []
        self.staves: list[_Staff] = []
        self.bars = [WrittenBar(0, number=1)]
        self.form: list[str] = []
        self.now = self.count = 0
        self.movement = 0

    def row(self, tokens: list[str]) -> None:
        if not self.spines:
            if not tokens[0].startswith("**"):
                raise ValueError("is outside any spine")
            self.spines = [_Spine(None) for _ in tokens]
            self.movement = 0
        if len(tokens) != len(self.spines):
            raise ValueError(
                f"has {len(tokens)} tab-separated columns where {len(self.spines)} spines are open"
            )
        if tokens[0].startswith("*"):
            self._interpretations(tokens)
        elif tokens[0].startswith("="):
            self._barline(tokens[0])
        else:
            self._notes(tokens)

    def _interpretations(self, tokens: list[str]) -> None:
        exchanged = [at for at, token in enumerate(tokens) if token == "*x"]
        for a, b in zip(exchanged[::2], exchanged[1::2], strict=False):
            self.spines[a], self.spines[b] = self.spines[b], self.spines[a]
        spines: list[_Spine] = []
        for at, (spine, token) in enumerate(zip(self.spines, tokens, strict=True)):
            if token == "**kern":
                spine.staff = self._next_staff()
            elif spine.staff:
                self._interpret(spine.staff, token)
            if token == "*v" and at and tokens[at - 1] == "*v" and spines[-1].staff is spine.staff:
                spines[-1].busy_until = max(spines[-1].busy_until, spine.busy_until)
            elif token == "*v" and at and tokens[at - 1] == "*v" and tokens[at + 1 : at + 2] != ["*v"]:
                continue
            elif token != "*-":
                spines += [spine, *{"*^": [replace(spine)], "*+": [_Spine(None)]}.get(token, [])]
        require_at_most(max(len(spines), len(self.staves)), MAX_PARTS, "spines")
        self.spines = spines

    def _next_staff(self) -> _Staff:
        """A file may hold several movements, one after another, on the same staves."""
        self.movement += 1
        if self.movement > len(self.staves):
            self.staves.append(_Staff())
        return self.staves[self.movement - 1]

    def _interpret(self, staff: _Staff, token: str) -> None:
        if token.startswith('*I"'):
            staff.name = printable(token[3:])
        elif re.fullmatch(r"\*I[a-z]\w*", token):
            staff.name = staff.name or printable(token[2:])
        elif token.startswith("*part"):
            staff.group = token
        elif metre := re.fullmatch(r"\*M(\d{1,3})/([1-9]\d?)", token):
            self.bars[-1].metre = 4 * BEAT * int(metre[1]) // int(metre[2])
        elif tempo := re.fullmatch(r"\*MM(\d{1,4}(\.\d+)?)", token):
            self.bars[-1].tempo = float(tempo[1])
        elif form := re.fullmatch(r"\*>\[(.*)\]", token):
            self.form = [label.strip() for label in form[1].split(",")]
        elif token.startswith("*>") and "[" not in token:
            self._start_bar(self.bars[-1].number).section = token[2:]

    def _barline(self, token: str) -> None:
        bar = self.bars[-1]
        # With a list of sections, the list says what repeats, and the signs only show it.
        if re.search(r":[|!]", token) and not self.form:
            (bar if self.now > bar.start or len(self.bars) == 1 else self.bars[-2]).plays = 2
        digits = re.search(r"\d{1,9}", token)
        whole = self.now - bar.start >= bar.metre and self.now > bar.start
        number = int(digits[0]) if digits else bar.number + whole
        if len(self.bars) == 1 and self.now and (digits or not whole):
            bar.number = max(number - 1, 0)
        following = self._start_bar(number)
        following.opens |= bool(re.search(r"[|!]:", token)) and not self.form

    def _start_bar(self, number: int) -> WrittenBar:
        bar = self.bars[-1]
        if self.now > bar.start:
            bar.length = self.now - bar.start
            self.bars.append(WrittenBar(self.now, metre=bar.metre))
            require_at_most(len(self.bars), MAX_BARS, "bars")
        self.bars[-1].number = number
        return self.bars[-1]

    def _notes(self, tokens: list[str]) -> None:
        moves, voice, previous = False, 0, None
        for spine, token in zip(self.spines, tokens, strict=True):
            voice = voice + 1 if spine.staff is previous else 1
            previous = spine.staff
            if spine.staff is None or token == "." or "q" in token.lower():
                continue
            length = 0
            for text in token.split():
                duration, pitch = _token(_ENGRAVING.sub("", text))
                length = length or duration
                if pitch is not None and length:
                    tied = "[" in text or "_" in text
                    spine.staff.notes.append(
                        Note(self.now, duration or length, pitch, voice=voice, tied=tied)
                    )
                    self.count += 1
            spine.busy_until, moves = self.now + length, moves or length > 0
        require_at_most(self.count, MAX_NOTES, "notes")
        if moves:
            self.now = min(spine.busy_until for spine in self.spines if spine.busy_until > self.now)


@functools.lru_cache(maxsize=4096)
def _token(text: str) -> _Token:
    try:
        made: Any = hdStringToNote(text[:40])
        duration = round(made.quarterLength * BEAT) if re.search(r"\d", text) else 0
        return _Token(duration, None if made.isRest else round(made.pitch.ps))
    except Exception:  # music21 meets a malformed token with any kind of exception.
        raise ValueError("has a token that is neither a note nor a rest") from None
