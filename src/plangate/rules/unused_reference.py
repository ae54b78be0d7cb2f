from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.match.search import echoes
from plangate.rules.rule import Rule

_FIX = "Write the quotation into the cue, or remove the reference: it would license a later copy."


def find(evidence: Evidence) -> Iterator[Finding]:
    for cue, keys, reference in evidence.references(affected=True):
        melody = cue.plan.melody
        # With only some bars, the quotation may be in what was left out.
        if not cue.melody.pitches or (melody and melody.bars) or not cue.is_sound(*keys):
            continue
        partners = evidence.partners(cue, reference)
        if not partners or any(partner.lost_notes for partner in partners):
            continue
        if not any(echoes(cue.lines, partner.lines, reference.notes) for partner in partners):
            message = f"{cue.id} declares {reference.partner}, but its melody holds nothing of it"
            yield Finding(RULE.name, message, cue.locate(*keys, "partner"), (cue.id,), _FIX)


RULE = Rule(
    "unused-reference", "warning", "A cue's whole melody holds nothing of a partner it declares", find
)
