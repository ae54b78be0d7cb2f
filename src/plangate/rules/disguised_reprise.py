from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding
from plangate.rules.reuse import is_literal, reuse_finding
from plangate.rules.rule import Rule

_FORMS = {"prime": "altered", "inversion": "upside down", "retrograde": "backwards"}


def find(evidence: Evidence) -> Iterator[Finding]:
    for reprise in evidence.unlicensed:
        if not is_literal(passage := reprise.passage):
            finding = reuse_finding(
                RULE.name, reprise, f"shares {reprise.size:,} notes, {_FORMS[passage.form]}, with"
            )
            # Few listeners hear a turned tune as the same one.
            yield finding if passage.form == "prime" else finding._replace(severity="warning")


RULE = Rule("disguised-reprise", "error", "An altered shared passage goes past its licence", find)
