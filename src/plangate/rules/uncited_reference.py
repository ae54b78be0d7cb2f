from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule

_FIX = 'Say where the story calls for it, as in `why: "Story bible 4.2: she sees the harbour again"`.'


def find(evidence: Evidence) -> Iterator[Finding]:
    for cue, keys, reference in evidence.references():
        if not reference.why and cue.is_sound(*keys):
            message = f"the reference to {reference.partner} has no `why`"
            yield Finding(RULE.name, message, cue.locate(*keys, "why"), (cue.id,), _FIX)


RULE = Rule("uncited-reference", "warning", "A reference doesn't say why the tune returns", find)
