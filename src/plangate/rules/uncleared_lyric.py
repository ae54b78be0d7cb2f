from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.rules.uncleared import uncleared


def find(evidence: Evidence) -> Iterator[Finding]:
    return uncleared(RULE.name, evidence, evidence.borrowed_words)


RULE = Rule("uncleared-lyric", "error", "A lyric holds lines from the catalogue", find, ("check", "clear"))
