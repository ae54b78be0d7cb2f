"""MusicXML.

music21 reads each bar's pitches and rhythms, from notes pruned to what sounds: engraving is where it spends
its time and meets most faults. Transpositions and repeat signs come from the file itself, because music21
loses changes of the one and jumps among the other.
"""

import re
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from music21.musicxml.xmlToM21 import MeasureParser, PartParser

from plangate.errors import UnreadableError
from plangate.melody.repeats import WrittenBar, passes, perform, sign_named
from plangate.melody.sheet import (
    BEAT,
    MAX_BARS,
    MAX_BEATS,
    MAX_PARTS,
    Note,
    Part,
    Sheet,
    printable,
    require_at_most,
)
from plangate.melody.xml_file import open_xml

_MAX_WRITTEN_NOTES = 200_000
_SOUNDING = {"chord", "pitch", "unpitched", "rest", "duration"}
_BEAT_UNITS = {"whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25}


class _Measure(NamedTuple):
    """One part's bar. Onsets count from its start."""

    notes: list[Note]
    length: int


def read(data: bytes) -> Sheet:
    root = open_xml(data)
    staves = _measures_by_part(root)
    listed = {entry.get("id"): entry for entry in root.iterfind("part-list/score-part")}
    require_at_most(len(staves), MAX_PARTS, "parts")
    require_at_most(max(map(len, staves.values()), default=0), MAX_BARS, "bars")
    require_at_most(sum(1 for _ in root.iter("note")), _MAX_WRITTEN_NOTES, "written notes and rests")
    events = sum(len(measure) for measures in staves.values() for measure in measures)
    require_at_most(events, 3 * _MAX_WRITTEN_NOTES, "notes, rests and marks")
    if len(listed) > len(staves):
        raise UnreadableError("it lists more parts than it holds; export it again")
    try:
        contents = {key: _PartReader().read(measures) for key, measures in staves.items()}
        bars = _bars(list(staves.values()), list(contents.values()))
        parts = [_part(listed.get(key, Element("score-part")), contents[key], bars) for key in staves]
    except Exception as error:  # music21 meets a malformed score with any kind of exception.
        raise UnreadableError(
            f"the MusicXML is malformed ({printable(str(error))}); export it again"
        ) from None
    return perform(parts, bars)


def _measures_by_part(root: Element) -> dict[str | None, list[Element]]:
    if root.tag == "score-partwise":
        parts: dict[str | None, list[Element]] = {}
        for part in root.iterfind("part"):
            if part.get("id") in parts:
                raise UnreadableError("two of its parts have the same id; export it again")
            parts[part.get("id")] = part.findall("measure")
        return parts
    if root.tag != "score-timewise":
        raise UnreadableError("it is XML but not a MusicXML score; export the score as MusicXML")
    parts = {}
    for measure in root.iterfind("measure"):
        for part in measure.iterfind("part"):
            parts.setdefault(part.get("id"), []).append(part)
            part.attrib = measure.attrib
    return parts


def _name(entry: Element) -> str:
    return printable(entry.findtext("part-name") or entry.findtext(".//instrument-name") or "")


def _part(entry: Element, measures: list[_Measure], bars: list[WrittenBar]) -> Part:
    notes = [
        note._replace(onset=bar.start + note.onset)
        for measure, bar in zip(measures, bars, strict=False)
        for note in measure.notes
    ]
    program = (entry.findtext(".//midi-program") or "").strip()
    channels = {(channel.text or "").strip() for channel in entry.iter("midi-channel")}
    return Part(
        _name(entry), [] if channels == {"10"} else notes, int(program) - 1 if program.isdecimal() else None
    )


class _PartReader:
    """What carries from bar to bar of one part."""

    def __init__(self) -> None:
        self.parser = PartParser()
        self.shifts: dict[str | None, int] = {}
        self.drum_staves: set[str] = set()
        self.voices: dict[str, int] = {}

    def read(self, measures: list[Element]) -> list[_Measure]:
        return [_BarReader(self).read(measure) for measure in measures]

    def follow(self, attributes: Element) -> None:
        for change in attributes.iterfind("transpose"):
            if change.get("number") is None:
                self.shifts.clear()
            octaves = int(change.findtext("octave-change") or 0)
            self.shifts[change.get("number")] = round(float(change.findtext("chromatic") or 0)) + 12 * octaves
        for clef in attributes.iterfind("clef"):
            self.drum_staves.discard(clef.get("number", "1"))
            if clef.findtext("sign") == "percussion":
                self.drum_staves.add(clef.get("number", "1"))


class _BarReader(MeasureParser):
    """Takes each note from music21 as it is made, while its staff, voice and transposition are known."""

    def __init__(self, part: _PartReader) -> None:
        super().__init__(parent=part.parser)
        self.part = part
        self.notes: list[Note] = []
        self.written: dict[Element, Element] = {}

    def read(self, measure: Element) -> _Measure:
        self.mxMeasureElements = [pruned for child in measure if (pruned := self._prune(child)) is not None]
        length = 0.0
        for index, child in enumerate(self.mxMeasureElements):
            self.parseIndex = index
            if child.tag == "attributes":
                self.part.follow(self.written[child])
            getattr(self, str(self.musicDataMethods[child.tag]))(child)
            length = max(length, float(self.offsetMeasureNote))
        return _Measure(self.notes, round(length * BEAT))

    def _prune(self, child: Element) -> Element | None:
        if child.tag not in ("note", "backup", "forward", "attributes") or child.find("grace") is not None:
            return None
        pruned = Element(child.tag)
        pruned.extend([item for item in child if item.tag in _SOUNDING or item.tag == "divisions"])
        self.written[pruned] = child
        return pruned

    def xmlToSimpleNote(self, mxNote: Element, freeSpanners: bool = True) -> Any:
        made: Any = super().xmlToSimpleNote(mxNote, freeSpanners)
        written, part = self.written[mxNote], self.part
        staff = (written.findtext("staff") or "1").strip()
        silent = written.find("cue") is not None or written.findtext("notehead") == "slash"
        duration = round(made.quarterLength * BEAT)
        if (
            duration > 0
            and written.find("pitch") is not None
            and not silent
            and staff not in part.drum_staves
        ):
            pitch = round(made.pitch.ps) + part.shifts.get(staff, part.shifts.get(None, 0))
            voice = part.voices.setdefault(written.findtext("voice") or "1", len(part.voices) + 1)
            ties = [*written.iterfind("tie"), *written.iterfind("notations/tied")]
            tied = any(tie.get("type") in ("start", "continue") for tie in ties)
            onset = round(self.offsetMeasureNote * BEAT)
            if onset < 0 or duration > MAX_BEATS * BEAT:
                raise ValueError("a note has an impossible duration")
            self.notes.append(Note(onset, duration, pitch, staff=int(staff), voice=voice, tied=tied))
        return made


def _bars(staves: list[list[Element]], contents: list[list[_Measure]]) -> list[WrittenBar]:
    """One list of bars for all the parts: programs write some signs into the top part alone."""
    bars = [WrittenBar(0) for _ in max(staves, key=len, default=[])]
    for measures in reversed(staves):
        _read_signs(measures, bars)
    for measures_read in contents:
        for bar, measure in zip(bars, measures_read, strict=False):
            bar.length = max(bar.length, measure.length)
    now = 0
    for bar in bars:
        bar.start, bar.length = now, bar.length or bar.metre
        now += bar.length
    return bars


def _read_signs(measures: list[Element], bars: list[WrittenBar]) -> None:
    number, metre, bracket = 0, 0, frozenset[int]()
    for index, (measure, bar) in enumerate(zip(measures, bars, strict=False)):
        digits = re.match(r"\d{1,9}", measure.get("number") or str(number + 1))
        number = int(digits[0]) if digits else number
        time = measure.find("attributes/time")
        metre = metre if time is None else _metre(time)
        bar.number, bar.metre, bar.tempo = number, metre, _tempo(measure) or bar.tempo
        bar.signs |= _jumps(measure)
        endings = {ending.get("type"): ending for ending in measure.iterfind("barline/ending")}
        if "start" in endings:
            bracket = passes(endings["start"].get("number") or endings["start"].text or "")
        bar.endings = bracket or bar.endings
        for barline in measure.iterfind("barline[repeat]"):
            _read_repeat(barline, bars, index)
        if bar.plays or endings.keys() & {"stop", "discontinue"}:
            bracket = frozenset()


def _read_repeat(barline: Element, bars: list[WrittenBar], index: int) -> None:
    for sign in barline.iterfind("repeat"):
        if sign.get("direction") == "forward":
            on_right = barline.get("location") == "right"
            bars[min(index + on_right, len(bars) - 1)].opens = True
        else:
            on_left = barline.get("location") == "left"
            bars[max(index - on_left, 0)].plays = int(sign.get("times") or 2)


def _jumps(measure: Element) -> set[str]:
    signs = {name for sound in measure.iter("sound") for name, value in sound.items() if value != "no"}
    for mark in measure.iterfind("direction/direction-type/*"):
        signs |= sign_named(mark.text or "" if mark.tag == "words" else mark.tag)
    return signs


def _metre(time: Element) -> int:
    pairs = zip(time.iterfind("beats"), time.iterfind("beat-type"), strict=False)
    return sum(
        4 * BEAT * int(count) // int(unit.text or 4)
        for beats, unit in pairs
        for count in re.findall(r"\d+", beats.text or "")
    )


def _tempo(measure: Element) -> float | None:
    marks = [(sound.get("tempo", ""), 1.0) for sound in measure.iter("sound")]
    for mark in measure.iter("metronome"):
        dot = 1.5 if mark.find("beat-unit-dot") is not None else 1
        marks.append(
            (mark.findtext("per-minute", ""), dot * _BEAT_UNITS.get(mark.findtext("beat-unit", ""), 1))
        )
    for text, unit in marks:
        if (figure := re.search(r"\d{1,4}(\.\d+)?", text)) and float(figure[0]):
            return float(figure[0]) * unit
    return None
