import functools
from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.files import shown
from plangate.finding import Finding
from plangate.licence import is_earned
from plangate.rules.rule import Rule
from plangate.wording import did_you_mean


def find(evidence: Evidence) -> Iterator[Finding]:
    config = evidence.project.config
    suggest = functools.cache(lambda node: did_you_mean(node, config.canon or ()))
    home = config.canon_file or config.file
    for cue, keys, reference in evidence.references():
        if is_earned(reference) and not evidence.licences.in_canon(node := reference.earned_at):
            message = f"`{node}` is not in the canon, so this reference licenses nothing. {suggest(node)}"
            fix = f"Name one of the story's nodes, or add this one to {shown(home) if home else 'the canon'}."
            yield Finding(RULE.name, message.rstrip(". "), cue.locate(*keys, "earned_at"), (cue.id,), fix)


RULE = Rule("unknown-node", "error", "A reference is earned at a node that is not in the canon", find)
