from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.rules.uncleared import uncleared


def find(evidence: Evidence) -> Iterator[Finding]:
    return uncleared(RULE.name, evidence, evidence.audit.samples if evidence.audit else ())


RULE = Rule(
    "uncleared-sample",
    "error",
    "Audio holds a slice of a recording in the catalogue",
    find,
    ("clear", "listen"),
)
