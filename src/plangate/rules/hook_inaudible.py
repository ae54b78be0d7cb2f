from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule

_FIX = "Listen for it. If it is not there, render again or bring the plan in line with the render."


def find(evidence: Evidence) -> Iterator[Finding]:
    audit = evidence.audit
    for cue, presence in audit.presence.items() if audit else ():
        if audit and not presence.statements:
            why = ", which is silent" * (cue in audit.silent)
            message = f"{cue.id}'s hook is not heard in its own render{why}"
            yield Finding(
                RULE.name, message, cue.locate("render"), (cue.id,), _FIX, related=audit.hooks[cue].location
            )


RULE = Rule("hook-inaudible", "warning", "A render doesn't hold its own cue's hook", find, ("listen",))
