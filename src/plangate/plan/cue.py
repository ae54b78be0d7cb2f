"""A cue: its plan, its notes, and where they stand in the file."""

from collections.abc import Sequence
from pathlib import Path

from plangate.lazy import Lazy
from plangate.melody import Melody
from plangate.plan.document import Fault, Keys, places_in
from plangate.plan.entries import NOTE_KEYS, entry_spans, joined
from plangate.plan.schema import Quotation, Reference
from plangate.plan.validate import Validated
from plangate.plan.values import sounding
from plangate.source import Location, Span


class Cue:
    """`lines` are the head cell, the whole melody, then each pitched part of its score; any may be empty."""

    def __init__(self, read: Validated, lines: Sequence[Melody], path: str, file: Path, text: str) -> None:
        self.plan = read.plan
        self.id = read.plan.cue_id
        self.named = read.named
        self.faults: list[Fault] = list(read.faults)
        self.broken = set(read.broken)
        self.lines = tuple(lines)
        self.tempo: float | None = None
        self.path = path
        """The path as it is shown."""
        self.file = file
        self.text = text

    def __repr__(self) -> str:
        return f"<Cue {self.id} in {self.path}>"

    @property
    def head_cell(self) -> Melody:
        return self.lines[0]

    @property
    def melody(self) -> Melody:
        return self.lines[1]

    @property
    def has_notes(self) -> bool:
        return bool(self.head_cell.pitches or self.melody.pitches)

    @property
    def lost_notes(self) -> bool:
        """Whether the plan has notes that could not be read, and so could not be compared."""
        return any(keys in (("hook",), ("melody",), ("melody", "score"), *NOTE_KEYS) for keys in self.broken)

    @property
    def quotation(self) -> Quotation | None:
        sound = self.plan.hook is not None and self.is_sound("hook", "parent_quotation")
        return self.plan.hook.parent_quotation if self.plan.hook and sound else None

    def references(self) -> list[tuple[Keys, Reference]]:
        """Each reference that has a partner, with its keys."""
        every = (
            (("leitmotif_references", n), found) for n, found in enumerate(self.plan.leitmotif_references)
        )
        return [(keys, found) for keys, found in every if not {keys, (*keys, "partner")} & self.broken]

    def declared_names(self) -> set[str]:
        """Every partner and parent that the plan names, whether or not that licenses anything."""
        parent = {self.quotation.parent} if self.quotation else set()
        return parent | {reference.partner for _, reference in self.references()}

    def is_sound(self, *keys: str | int) -> bool:
        """Whether a block has no fault. A faulty declaration licenses nothing: its bound may be what was lost."""
        return not any(broken[: len(keys)] == keys for broken in self.broken)

    def named_file(self, name: str) -> Path:
        return self.file.parent / name

    def files(self) -> list[Path]:
        """The plan's own file, and each that it names."""
        names = (self.plan.melody and self.plan.melody.score, self.plan.lyrics, self.plan.render)
        return [self.file, *(self.named_file(name) for name in names if name and "\0" not in name)]

    def locate(self, *keys: str | int) -> Location:
        return Location(self.path, (places_in(self.text).span(keys),), self.text)

    def locate_notes(self, line: int, notes: Sequence[int]) -> Location:
        """Some notes of one of `lines` where they are typed, else the line that names their score."""
        label = describe(self.lines[line], notes, "melody" if line else "head cell")
        return Location(self.path, Lazy(self._marks, line, notes), self.text, label)

    def _marks(self, line: int, notes: Sequence[int]) -> Sequence[Span]:
        block = self.plan.melody if line else self.plan.hook
        keys = NOTE_KEYS[min(line, 1)]
        entries = getattr(block, str(keys[-1]), None)
        if not entries:
            return self.locate("melody", "score").marks
        spans = entry_spans(self.text, keys)
        if len(spans) != len(entries):
            return self.locate(*keys).marks
        positions = sounding(entries)
        return joined(spans, [positions[note] for note in sorted(set(notes))])


def describe(melody: Melody, notes: Sequence[int], name: str = "melody") -> str:
    """Where some notes are, as a musician would say it: "head cell, notes 1-6" or "Horn, bars 17-20"."""
    first, last = min(notes), max(notes)
    if melody.parts:
        name = " and ".join(list(dict.fromkeys(melody.parts[first : last + 1]))[:3]) or name
    if not melody.bars:
        return f"{name}, notes {first + 1}-{last + 1}"
    low, high = min(bars := melody.bars[first : last + 1]), max(bars)
    return f"{name}, bar {low}" if low == high else f"{name}, bars {low}-{high}"
