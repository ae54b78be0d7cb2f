"""What a rule is. Its page is `rules/<name>.md`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from plangate.evidence import Evidence
from plangate.finding import Finding, Severity


class Rule(NamedTuple):
    name: str
    default: Severity
    summary: str
    find: Callable[[Evidence], Iterable[Finding]]
    """A finding that it marks as a warning stays one, whatever the rule's severity."""
    commands: tuple[str, ...] = ("check",)
    late: bool = False
    """Whether it reports on what the other rules met as they ran."""
