from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule

_FIX = "If listeners should know the cue by it, bring it back: in another key, slower, or in another part."


def find(evidence: Evidence) -> Iterator[Finding]:
    for cue, weakness in evidence.weak_hooks("once"):
        message = f"{cue.id} states its hook once, and never brings it back"
        yield Finding(RULE.name, message, weakness.location(cue), (cue.id,), _FIX)


RULE = Rule("hook-never-returns", "warning", "A cue states its hook only once", find)
