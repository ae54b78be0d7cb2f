from collections import defaultdict
from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule


def find(evidence: Evidence) -> Iterator[Finding]:
    project = evidence.project
    holders = defaultdict(list)
    for cue in project.cues:
        if cue.named:
            holders[cue.id].append(cue)
    for name, cues in holders.items():
        first, *others = sorted(cues, key=lambda cue: (cue in project.focus, cue in project.recent))
        for cue in others:
            if cue in project.focus:
                message = f"`{name}` is already the id of {first.path}"
                fix = "Give this cue its own `cue_id`, or delete the file if it is a stray copy."
                yield Finding(
                    RULE.name, message, cue.locate("cue_id"), (name,), fix, related=first.locate("cue_id")
                )


RULE = Rule("duplicate-cue", "error", "Two plans have one id", find)
