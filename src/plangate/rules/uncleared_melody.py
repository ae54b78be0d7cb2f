from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.rules.uncleared import uncleared


def find(evidence: Evidence) -> Iterator[Finding]:
    written = evidence.borrowed_melodies if evidence.command != "listen" else []
    heard = evidence.audit.replays if evidence.command != "check" and evidence.audit else []
    return uncleared(RULE.name, evidence, [*written, *heard])


RULE = Rule(
    "uncleared-melody", "error", "A cue holds a melody from the catalogue", find, ("check", "clear", "listen")
)
