"""What a run finds, and how it ends."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from plangate.reuse.reprise import Reprise
from plangate.source import Location

Severity = Literal["error", "warning"]


class Material(NamedTuple):
    """What is shared, and by whom: all that a baseline entry is tied to."""

    parties: tuple[str, str]
    """Two cue ids, or a cue's id and a reference's name."""
    kind: Literal["notes", "words", "seconds"]
    content: Sequence[str]
    """The passage as each party has it."""
    crowd: bool = False


class Finding(NamedTuple):
    rule: str
    message: str
    location: Location
    cues: tuple[str, ...]
    fix: str = ""
    """What to do, as a sentence."""
    severity: Severity = "error"
    related: Location | None = None
    """The other file's location."""
    remarks: Sequence[str] = ()
    """The evidence, as sentences."""
    aligned: Sequence[str] = ()
    """The two passages, one above the other, for a font of fixed width."""
    paste: str = ""
    """The YAML that the fix offers."""
    details: Mapping[str, Any] = MappingProxyType({})
    """The fields that this rule adds to the JSON."""
    material: Material | None = None
    """Set where a baseline can accept the finding."""
    reprise: Reprise | None = None

    def __repr__(self) -> str:
        return f"<Finding {self}>"

    def __str__(self) -> str:
        return f"{self.location}: {self.severity}[{self.rule}] {self.message}"


class Outcome(NamedTuple):
    """A run's result. It is true when the run passed."""

    findings: tuple[Finding, ...]
    plans: int
    """How many plans were read."""
    checked: int
    """How many of them are reported on."""
    pairs: int
    unmelodic: int = 0
    accepted: tuple[Finding, ...] = ()
    """The findings that the baseline hides."""
    references: int | None = None
    """How many of the catalogue's references were searched; None with no catalogue."""
    strict: bool = False
    notices: tuple[str, ...] = ()
    """What the reader should know of the run itself, such as a render that is silent."""
    noun: Literal["plan", "file"] = "plan"
    """What `plans` counts."""

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    @property
    def warnings(self) -> int:
        return len(self.findings) - self.errors

    @property
    def passed(self) -> bool:
        return not (self.findings if self.strict else self.errors)

    def __bool__(self) -> bool:
        return self.passed
