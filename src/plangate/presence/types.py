"""A hook's statements in one cue."""

from typing import Literal, NamedTuple

UNCHANGED = ("literal",)


class Statement(NamedTuple):
    onset: float
    end: float
    transposition: int
    """Semitones above the hook as the plan gives it."""
    time_ratio: float | None
    kinds: tuple[str, ...]
    """UNCHANGED, or how it differs: transposed, augmented, diminished, ornamented, re-registered and so on."""
    part: str = ""
    bar: int | None = None
    beat: float | None = None
    changes: tuple[str, ...] = ()
    """What was done to its notes or its rhythm, in a musician's words."""
    copy: bool | None = None
    """Whether it is played just as the hook first is. None where `kinds` are measured from that, and so say it."""

    @property
    def transformed(self) -> bool:
        return self.kinds != UNCHANGED if self.copy is None else not self.copy


class Presence(NamedTuple):
    statements: tuple[Statement, ...]
    """In order of onset."""
    length: float
    """The whole cue's."""
    unit: Literal["beats", "notes", "seconds"]
    """Of `length` and of each statement's times: notes where no rhythm is given, and seconds in a render."""
    minutes: float | None = None
    """The cue's length, where there is a tempo."""

    @property
    def returns(self) -> tuple[Statement, ...]:
        return self.statements[1:]

    @property
    def returns_per_minute(self) -> float | None:
        return len(self.returns) / self.minutes if self.minutes else None

    @property
    def transformed_share(self) -> float | None:
        """Of the returns."""
        return sum(one.transformed for one in self.returns) / len(self.returns) if self.returns else None
