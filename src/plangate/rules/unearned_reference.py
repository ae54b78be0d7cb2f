from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.licence import is_earned
from plangate.rules.rule import Rule

_FIX = "Name the story node that earns the return, as in `earned_at: act2.homecoming`."


def find(evidence: Evidence) -> Iterator[Finding]:
    for cue, keys, reference in evidence.references():
        if not is_earned(reference) and cue.is_sound(*keys):
            lack = "only a placeholder for" if reference.earned_at else "no"
            message = f"the reference to {reference.partner} has {lack} `earned_at`, so it licenses nothing"
            yield Finding(RULE.name, message, cue.locate(*keys, "earned_at"), (cue.id,), _FIX)


RULE = Rule("unearned-reference", "error", "A reference names no story node that earns it", find)
