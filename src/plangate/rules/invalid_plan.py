from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.source import Location

_NOT_COMPARED = "Its notes could not be compared with the plans that you are checking."


def find(evidence: Evidence) -> Iterator[Finding]:
    project = evidence.project
    for cue in project.cues:
        # A plan that can't be read may hold the very tune that the checked one copies.
        if cue in project.focus or (cue.lost_notes and any(other.has_notes for other in project.focus)):
            remarks = () if cue in project.focus else (_NOT_COMPARED,)
            for span, message, fix in cue.faults:
                place = Location(cue.path, (span,), cue.text)
                yield Finding(RULE.name, message, place, (cue.id,), fix, remarks=remarks)


RULE = Rule(
    "invalid-plan",
    "error",
    "A plan, or a file that it names, can't be read or breaks the schema",
    find,
    ("check", "clear", "listen"),
    late=True,
)
