import functools
from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.wording import did_you_mean

_FIX = "Name another plan's `cue_id`, `theme_id` or `theme_family`, or remove the reference."


def find(evidence: Evidence) -> Iterator[Finding]:
    named = evidence.licences.named
    suggest = functools.cache(lambda name: did_you_mean(name, named))
    for cue, keys, reference in evidence.references(affected=True):
        name = reference.partner
        if name not in named:
            message = f"the partner `{name}` is in no plan. {suggest(name)}".rstrip(". ")
        elif named[name] == {cue}:
            message = f"the partner `{name}` names only this cue"
        else:
            continue
        yield Finding(RULE.name, message, cue.locate(*keys, "partner"), (cue.id,), _FIX)
    for cue in evidence.project.focused:
        if cue.quotation and (meant := evidence.licences.misspelt(name := cue.quotation.parent)):
            message = f"the parent `{name}` is in no plan. Did you mean `{meant}`?"
            place = cue.locate("hook", "parent_quotation", "parent")
            yield Finding(RULE.name, message, place, (cue.id,), "Spell it as its own plan does.")


RULE = Rule("unknown-partner", "error", "A reference's partner names no other plan", find)
