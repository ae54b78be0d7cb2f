from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule

_FIX = "Change one return: its key, octave, speed, ornament or instrument. `plangate hooks` lists them."


def find(evidence: Evidence) -> Iterator[Finding]:
    for cue, weakness in evidence.weak_hooks("pasted"):
        often = "twice" if weakness.statements == 2 else f"{weakness.statements:,} times"
        message = f"{cue.id} states its hook {often}, and never changes it"
        yield Finding(RULE.name, message, weakness.location(cue), (cue.id,), _FIX)


RULE = Rule("hook-only-pasted", "warning", "A cue's hook returns, but only ever unchanged", find)
