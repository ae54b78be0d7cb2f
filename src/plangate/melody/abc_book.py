"""ABC 2.1 tunes and tune books.

music21 is not used here: it silently drops notes beside some barlines and decorations, ignores inline keys,
and is too slow for a catalogue. `python -m benchmarks.scores abc` compares the two.
"""

import functools
import re
from dataclasses import replace
from typing import NamedTuple

from plangate.errors import UnreadableError
from plangate.melody import abc_fields
from plangate.melody.abc_voice import Settings, Voice, length
from plangate.melody.repeats import WrittenBar, perform, sign_named
from plangate.melody.sheet import MAX_LINES, MAX_NOTES, MAX_PARTS, Part, Sheet, printable, require_at_most

_MAX_LINE = 100_000
_MAX_TUNE = 2_000_000
_MAX_TUNES = 50_000
_FIELD = re.compile(r"([A-Za-z+]):(?![|:])\s*(.*)")
_NOTE = r"(\^\^|__|[_^=])?([A-Ga-g])([,']*)([\d/]*)"
_CHORD_NOTE = re.compile(rf"{_NOTE}(-?)")
_SYMBOL = re.compile(
    rf"(?P<note>{_NOTE})"
    r"|\[(?P<field>[A-Za-z]:[^\[\]]*)\]"
    r"|(?P<barline>:*\[?\|[|\]]*:*|::+|:\](?!\|))(?P<numbered>\d[\d,-]*)?"
    r"|\[(?P<bracket>\d[\d,-]*)"
    r"|(?P<rest>[zx][\d/]*)"
    r"|(?P<broken>>{1,3}|<{1,3})"
    r"|(?P<tie>-)"
    r"|\((?P<tuplet>[2-9]\d?(?::\d{0,2}){0,2})"
    r'|"(?P<words>[^"]*)"'
    r"|!(?P<decoration>[^!\s|:\[\]]*)!|\+[^+\s|:\[\]]*\+"
    r"|\{[^{}|]*\}"
    r"|(?P<chord>\[[^\[\]|]*\][\d/]*)"
    r"|(?P<bars>[ZX]\d{0,4})"
    r"|(?P<overlay>&)"
    r"|(?P<sign>[SO])"
    r'|(?P<unclosed>["{]|\[(?=[_^=A-Ga-g]))'
)
_NOT_NOTES = re.compile(r'"[^"]*"|![^!]*!|\+[^+]*\+|\{[^{}]*\}|\[[A-Za-z]:[^\[\]]*\]')
_WORD = re.compile(r"[h-tw][a-z]*[h-tw]|[a-z][h-tw](?![_^=A-Za-g])|[A-Z][a-z]*[h-tw]\b")


class TuneText(NamedTuple):
    number: int
    title: str
    first_line: int
    lines: list[str]
    defaults: list[str]
    """The lines above the book's first tune."""


@functools.lru_cache(maxsize=1)  # A book may have a plan for each of its tunes.
def split(data: bytes) -> list[TuneText]:
    require_at_most(max(data.count(b"\n"), data.count(b"\r")), MAX_LINES, "lines")
    # Only titles and words can be anything but ASCII, and old books have them in any encoding.
    lines = [line.strip() for line in re.split(r"\r\n?|\n", data.decode("utf-8-sig", "replace"))]
    starts = [at for at, line in enumerate(lines) if line.startswith("X:")] or [0]
    require_at_most(len(starts), _MAX_TUNES, "tunes")
    defaults = [line for line in lines[: starts[0]] if line.startswith(("L:", "M:", "I:", "%%prop"))][-20:]
    tunes = []
    for position, (start, end) in enumerate(zip(starts, [*starts[1:], len(lines)], strict=True), 1):
        number = re.match(r"X:\s*(\d{1,9})", lines[start])
        title = next((line[2:].partition(" %")[0] for line in lines[start:end] if line.startswith("T:")), "")
        tunes.append(
            TuneText(
                int(number[1]) if number else position,
                printable(title),
                start + 1,
                lines[start:end],
                defaults,
            )
        )
    return tunes


def read(tune: TuneText) -> Sheet:
    require_at_most(sum(map(len, tune.lines)), _MAX_TUNE, "characters in a tune")
    reader = _Reader()
    for number, line in enumerate([*tune.defaults, *tune.lines], tune.first_line - len(tune.defaults)):
        try:
            reader.line(line)
        except ValueError as error:
            where = f"line {number}" if number >= tune.first_line else "the book's header"
            raise UnreadableError(f"{where} {error}; correct it") from None
    if not reader.in_body:
        raise UnreadableError("the ABC tune has no K: line; give its key on the line above its notes")
    voices = [voice for voice in reader.voices.values() if voice.notes]
    parts = [Part(voice.settings.name, voice.notes) for voice in voices]
    return perform(parts, _shared_bars([voice.numbered_bars() for voice in voices]), reader.form)


def _shared_bars(voices: list[list[WrittenBar]]) -> list[WrittenBar]:
    """The longest voice's bars, with the repeat signs that only another voice spells out."""
    bars = max(voices, key=lambda own: own[-1].start + own[-1].length, default=[])
    for own in voices:
        if own is not bars:
            for bar, other in zip(bars, own, strict=False):
                if (bar.start, bar.length) == (other.start, other.length):
                    bar.opens, bar.plays = bar.opens or other.opens, bar.plays or other.plays
                    bar.endings, bar.signs = bar.endings or other.endings, bar.signs | other.signs
    return bars


class _Reader:
    def __init__(self) -> None:
        self.header = Settings()
        self.declared: dict[str, list[str]] = {}
        self.voices: dict[str, Voice] = {}
        self.current = ""
        self.form: list[str] = []
        self.in_body = self.after_gap = self.in_text = False
        self.count = 0

    def line(self, line: str) -> None:
        require_at_most(len(line), _MAX_LINE, "characters in a line")
        if line.startswith(("%%begin", "%%end")):
            self.in_text = line.startswith("%%begin")
        self.after_gap |= not line and bool(self.voices)
        line = f"I:{line[2:]}" if line.startswith("%%") else line
        if "%" in line:
            line = re.split(r"(?<!\\)%", line, maxsplit=1)[0].rstrip()
        if not line or self.in_text:
            return
        if field := _FIELD.match(line):
            self._field(field[1], field[2])
        elif self.in_body and self._is_music(line):
            self._music(line)
        elif not self.in_body and "|" in line and not _WORD.search(_NOT_NOTES.sub("", line)):
            raise ValueError("has notes above the tune's K: line")

    def _is_music(self, line: str) -> bool:
        """A blank line should end a tune, but people leave them between staves, with remarks among them."""
        if "|" in line and not self.after_gap:
            return True
        return not _WORD.search(_NOT_NOTES.sub("", line)[:500])

    def _field(self, letter: str, value: str) -> None:
        if letter not in "KLMQVPI":
            return
        value = value[:500]
        if letter == "V":
            self.current, _, value = " ".join(value.split()).partition(" ")
            if not self.in_body:
                self.declared.setdefault(self.current, []).append(value)
        if self.in_body:
            if letter == "P":
                self._voice().bars[-1].section = value if re.fullmatch("[A-Z]", value) else None
            elif letter != "I" or self.voices:
                self._voice().settings.set(letter, value)
            else:
                self.header.set(letter, value)
        elif letter == "P":
            self.form = abc_fields.form(value)
        elif letter == "I" and self.current and value.startswith("MIDI"):
            self.declared[self.current] += ["perc"] if re.search(r"channel\s+10\b", value) else []
        elif letter != "V":
            self.header.set(letter, value)
            if letter == "K":
                self.in_body, self.current = True, next(iter(self.declared), "1")

    def _voice(self) -> Voice:
        if self.current not in self.voices:
            require_at_most(len(self.voices) + 1, MAX_PARTS, "voices")
            settings = replace(self.header, name="" if self.current.isdecimal() else printable(self.current))
            for value in self.declared.get(self.current, ()):
                settings.set("V", value)
            self.voices[self.current] = Voice(settings)
        return self.voices[self.current]

    def _music(self, line: str) -> None:
        voice = self._voice()
        for symbol in _SYMBOL.finditer(line.replace("[|]", "| ")):  # An invisible barline.
            kind = symbol.lastgroup
            if kind == "note":
                accidental, letter, octave, units = symbol.group(2, 3, 4, 5)
                voice.begin(length(units))
                voice.sound(accidental, letter, octave, voice.last_length)
                voice.tied_spelling = {}
                self.count += 1
            elif kind in ("barline", "numbered"):
                voice.barline(symbol["barline"])
                if kind == "numbered":
                    voice.bracket(symbol[kind])
            elif kind == "field":
                self._field(symbol[kind][0], symbol[kind][2:].strip())
                voice = self._voice()
            elif kind:
                self._symbol(voice, kind, symbol[kind])
        require_at_most(self.count, MAX_NOTES, "notes")

    def _symbol(self, voice: Voice, kind: str, text: str) -> None:
        match kind:
            case "rest":
                voice.begin(length(text[1:]))
                voice.tied_spelling = {}
            case "broken":
                voice.break_rhythm(text)
            case "tie":
                voice.tie()
            case "tuplet":
                voice.tuplet(text)
            case "bracket":
                voice.bracket(text)
            case "chord":
                self._chord(voice, text)
            case "bars":
                self.count += int(text[1:] or 1)
                require_at_most(self.count, MAX_NOTES, "notes and bars of rest")
                voice.rest_bars(int(text[1:] or 1))
            case "overlay":
                voice.overlay()
            case "sign":
                voice.mark({"segno" if text == "S" else "coda"})
            case "words" | "decoration":
                voice.mark(sign_named(text.lstrip("^_<>@")))
            case "unclosed":
                raise ValueError(f"opens a {text} and never closes it")

    def _chord(self, voice: Voice, text: str) -> None:
        inside, _, outer = text[1:].partition("]")
        notes = _CHORD_NOTE.findall(_NOT_NOTES.sub("", inside))
        if not notes:
            return
        self.count += len(notes)
        scale = voice.begin(length(notes[0][3]) * length(outer)) * length(outer)
        for accidental, letter, octave, units, tie in notes:
            voice.sound(accidental, letter, octave, round(length(units) * scale), bool(tie))
        voice.tied_spelling = dict(voice.last_spelling) if any(note[4] for note in notes) else {}
