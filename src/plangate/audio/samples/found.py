"""What a search for samples returns."""

from pathlib import Path
from typing import Literal, NamedTuple

Confidence = Literal["high", "medium"]
Filter = Literal["low-pass", "high-pass"]


class Change(NamedTuple):
    """What was done to a slice. `tempo` is a ratio: above 1, the track plays it faster."""

    semitones: float = 0
    tempo: float = 1
    repeats: int = 1
    filter: Filter | None = None

    @property
    def words(self) -> str:
        size = round(abs(self.semitones), 1)
        shift = f"{'up' if self.semitones > 0 else 'down'} {size:g} semitone{'' if size == 1 else 's'}"
        parts = [shift] if size else []
        if size and abs(2 ** (self.semitones / 12) - self.tempo) < 0.005:
            parts = [f"varispeed at {self.tempo:.0%} ({shift})"]
        elif round(self.tempo, 2) != 1:
            parts.append(f"at {self.tempo:.0%} tempo")
        if self.filter:
            parts.append(f"{self.filter} filtered")
        if self.repeats > 1:
            parts.append(f"looped {self.repeats} times")
        return ", ".join(parts) or "unchanged"


class Sample(NamedTuple):
    """A slice of `reference` in the track. Times are seconds; a loop's `start` and `end` span its repeats."""

    reference: Path
    start: float
    end: float
    reference_start: float
    reference_end: float
    change: Change
    confidence: Confidence
    score: float


class Problem(NamedTuple):
    """Something wrong with the track or a reference. The message is worded to follow the file's name."""

    path: Path
    kind: Literal["unreadable", "silent", "clipped", "short"]
    message: str

    @property
    def searched(self) -> bool:
        return self.kind == "clipped"


class Search(NamedTuple):
    samples: tuple[Sample, ...]
    problems: tuple[Problem, ...]
