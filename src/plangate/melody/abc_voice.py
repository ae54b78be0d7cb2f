"""One voice of an ABC tune, built up a symbol at a time."""

import functools
import re
from dataclasses import dataclass, field

from plangate.melody import abc_fields
from plangate.melody.repeats import WrittenBar, passes
from plangate.melody.sheet import BEAT, MAX_BARS, Note, printable, require_at_most

_STEPS = dict(zip("CDEFGABcdefgab", (60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79, 81, 83), strict=True))
_TUPLET_TIME = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}


@dataclass(slots=True)
class Settings:
    """What fields set. A voice starts with a copy of the header's."""

    key: dict[str, int] = field(default_factory=dict)
    beats: int = 0
    beat_unit: int = 4
    unit: int = 0
    tempo: float | None = None
    name: str = ""
    transpose: int = 0
    octave: int = 0
    clef_octave: int = 0
    drums: bool = False
    carry: str = "pitch"
    """How far an accidental reaches in its bar: every octave ("pitch"), its own ("octave"), or "not"."""

    @property
    def metre(self) -> int:
        return 4 * BEAT * self.beats // self.beat_unit

    @property
    def default_unit(self) -> int:
        return BEAT // 4 if 0 < self.metre < 3 * BEAT else BEAT // 2

    def set(self, letter: str, value: str) -> None:
        if letter == "M":
            self.beats, self.beat_unit = abc_fields.metre(value)
        elif letter == "L":
            self.unit = abc_fields.unit_length(value)
        elif letter == "Q":
            self.tempo = abc_fields.tempo(value, self.unit or self.default_unit) or self.tempo
        elif letter == "K":
            self.key = abc_fields.key_signature(value) or self.key
        elif letter == "I" and (carry := re.match(r"propagate-accidentals\s+(not|octave|pitch)", value)):
            self.carry = carry[1]
        elif letter == "I" and re.match(r"MIDI[\s=]+channel\s+10\b", value):
            self.drums = True
        if letter in "KV" and len(value) > 3:
            self._set_properties(value)

    def _set_properties(self, value: str) -> None:
        if name := re.search(r'\b(?:name|nm)=(?:"([^"]*)"|(\S+))', value):
            self.name = printable((name[1] or name[2] or "").replace("\\n", " "))
        value = re.sub(r'"[^"]*"', "", value)
        if shift := re.search(r"\b(?:transpose|t)=([-+]?\d{1,2})", value):
            self.transpose = int(shift[1])
        if shift := re.search(r"\boctave=([-+]?\d)", value):
            self.octave = int(shift[1])
        if clef := re.search(r"\b(treble|bass|alto|tenor|perc)\d?([-+]8)?\b", value):
            self.clef_octave, self.drums = int(clef[2] or 0) // 8, clef[1] == "perc"


class Voice:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        settings.unit = settings.unit or settings.default_unit
        self.notes: list[Note] = []
        self.bars = [WrittenBar(0)]
        self.now = self.bar_end = 0
        self.layer = 1
        self.accidentals: dict[str | int, int] = {}
        self.tuplet_left, self.tuplet_ratio, self.next_ratio = 0, 1.0, 1.0
        # The latest note, chord or rest, which a tie or a broken rhythm reaches back to.
        self.last_first, self.last_length = 0, 0
        self.last_spelling: dict[int, int] = {}
        self.tied_spelling: dict[int, int] = {}
        self.first_bracket_bars = self.bracket_bars = 0

    def begin(self, length: float) -> float:
        """Start a note, chord or rest that is `length` units long. Returns the ticks in a unit there."""
        scale = self.settings.unit * self.next_ratio
        if self.tuplet_left:
            self.tuplet_left -= 1
            scale *= self.tuplet_ratio
        self.next_ratio, self.last_first, self.last_length = 1.0, len(self.notes), round(length * scale)
        self.now += self.last_length
        self.last_spelling = {}
        return scale

    def sound(
        self, accidental: str | None, letter: str, octave: str, duration: int, tied: bool = False
    ) -> None:
        settings = self.settings
        natural = _STEPS[letter] + (12 * (octave.count("'") - octave.count(",")) if octave else 0)
        step = letter.upper()
        reach = step if settings.carry == "pitch" else natural
        if accidental:
            alter = abc_fields.ACCIDENTALS[accidental]
            if settings.carry != "not":
                self.accidentals[reach] = alter
        else:
            alter = self.accidentals.get(reach, settings.key.get(step, 0))
            if self.tied_spelling:  # A tie takes its accidental over the barline.
                alter = self.tied_spelling.get(natural, alter)
        self.last_spelling[natural] = alter
        if duration and not settings.drums:
            pitch = natural + alter + settings.transpose + 12 * (settings.octave + settings.clef_octave)
            self.notes.append(Note(self.now - self.last_length, duration, pitch, 64, 1, self.layer, tied))

    def tie(self) -> None:
        if self.tied_spelling is not self.last_spelling:
            self.notes[self.last_first :] = [
                note._replace(tied=True) for note in self.notes[self.last_first :]
            ]
            self.tied_spelling = self.last_spelling

    def break_rhythm(self, signs: str) -> None:
        if self.next_ratio != 1 or self.now == self.bars[-1].start:
            return
        short = 0.5 ** len(signs)
        ratio, self.next_ratio = (2 - short, short) if signs[0] == ">" else (short, 2 - short)
        self.now += round(self.last_length * ratio) - self.last_length
        self.notes[self.last_first :] = [
            Note(note.onset, round(note.duration * ratio), *note[2:])
            for note in self.notes[self.last_first :]
        ]

    def tuplet(self, text: str) -> None:
        count, time, notes = (int(figure or 0) for figure in [*text.split(":"), "", ""][:3])
        compound = self.settings.beats in (6, 9, 12)
        self.tuplet_ratio = (time or _TUPLET_TIME.get(count, 3 if compound else 2)) / count
        self.tuplet_left = notes or count

    def overlay(self) -> None:
        self.bar_end, self.now = max(self.bar_end, self.now), self.bars[-1].start
        self.layer += 1

    def rest_bars(self, count: int) -> None:
        for index in range(count):
            if index:
                self.barline("|")
            self.now += self.settings.metre or 4 * BEAT

    def barline(self, sign: str) -> None:
        self.now, self.layer, self.accidentals = max(self.now, self.bar_end), 1, {}
        bar = self.bars[-1]
        if self.now > bar.start:
            bar.length, bar.metre, bar.tempo = self.now - bar.start, self.settings.metre, self.settings.tempo
            self.bars.append(WrittenBar(self.now))
            require_at_most(len(self.bars), MAX_BARS, "bars")
            if bar.endings:
                self._continue_bracket(bar, sign)
        if ":" in sign:
            both = "|" not in sign
            if sign[0] == ":" and len(self.bars) > 1:
                self.bars[-2].plays = 2 if both else 1 + len(sign) - len(sign.lstrip(":"))
            self.bars[-1].opens |= sign[-1] == ":"
            if sign[0] == ":":
                self.bars[-1].endings = frozenset()

    def _continue_bracket(self, bar: WrittenBar, sign: str) -> None:
        """Nothing need close a last bracket, so it is taken to be as long as the first."""
        self.bracket_bars += 1
        if 1 in bar.endings:
            self.first_bracket_bars = self.bracket_bars
        if sign == "|" and (1 in bar.endings or self.bracket_bars < self.first_bracket_bars):
            self.bars[-1].endings = bar.endings

    def bracket(self, text: str) -> None:
        self.barline("|")
        self.bars[-1].endings, self.bracket_bars = passes(text), 0

    def mark(self, signs: set[str]) -> None:
        """A jump written just after a barline, or at the very end, belongs to the bar before."""
        ends_bar = self.now == self.bars[-1].start and len(self.bars) > 1 and not signs & {"segno", "coda"}
        self.bars[-2 if ends_bar else -1].signs |= signs

    def numbered_bars(self) -> list[WrittenBar]:
        """An upbeat is bar 0, and a bar that a repeat sign cuts in two has one number."""
        self.barline("|")
        bars = self.bars[:-1]
        number, filled = 0, 0
        for index, bar in enumerate(bars):
            upbeat = index == 0 and bar.length < bar.metre and len(bars) > 1
            joins = 0 < filled <= bar.metre - bar.length
            number += not (upbeat or joins)
            bar.number, filled = number, 0 if upbeat or joins else bar.length
        return bars


@functools.lru_cache(maxsize=256)
def length(text: str) -> float:
    """The units in a length such as `3`, `/`, `//` or `3/2`."""
    found = re.fullmatch(r"(\d{0,3})(/{0,6})(\d{0,3})(/{0,3})", text)
    if not found or (found[3] and not (found[2] and int(found[3]))):
        raise ValueError(f"has {text[:12]!r}, which is not a note length")
    divisor = int(found[3]) * 2 ** (len(found[2]) - 1) if found[3] else 2 ** len(found[2])
    return float(int(found[1] or 1) / divisor / 2 ** len(found[4]))
