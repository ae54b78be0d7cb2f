from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule

_FIX = "Write the hook into the cue, or set `head_cell` to the phrase that the cue does state."
_ONE_PART = "Only the part that `melody.part` names was searched."


def find(evidence: Evidence) -> Iterator[Finding]:
    for cue, _ in evidence.weak_hooks("absent"):
        message = f"{cue.id}'s melody doesn't state its hook, in any key or at any speed"
        remarks = (_ONE_PART,) if cue.plan.melody and cue.plan.melody.part is not None else ()
        yield Finding(RULE.name, message, cue.locate("hook", "head_cell"), (cue.id,), _FIX, remarks=remarks)


RULE = Rule("hook-absent", "warning", "A cue's whole melody doesn't state its hook", find)
