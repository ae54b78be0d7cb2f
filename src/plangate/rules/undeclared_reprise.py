from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.reuse import is_literal, reuse_finding
from plangate.rules.rule import Rule


def find(evidence: Evidence) -> Iterator[Finding]:
    for reprise in evidence.unlicensed:
        if is_literal(reprise.passage) and reprise.passage.found_by != "same-cell":
            yield reuse_finding(RULE.name, reprise, f"shares {reprise.size:,} notes with")


RULE = Rule("undeclared-reprise", "error", "A literal shared passage goes past its licence", find)
