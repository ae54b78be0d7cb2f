from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.reuse import reuse_finding
from plangate.rules.rule import Rule


def find(evidence: Evidence) -> Iterator[Finding]:
    for reprise in evidence.unlicensed:
        if reprise.passage.found_by == "same-cell":
            yield reuse_finding(RULE.name, reprise, f"has the same {reprise.size}-note head cell as")


RULE = Rule("same-head-cell", "error", "Two whole head cells are the same tune, past their licence", find)
