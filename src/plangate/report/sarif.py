"""SARIF 2.1.0, as GitHub code scanning reads it."""

import re
from urllib.parse import quote

from plangate import __version__
from plangate.baseline.entry import fingerprint
from plangate.finding import Finding, Outcome
from plangate.inert import as_json
from plangate.report.summary import explanation, from_repository, notices
from plangate.rules import RULES
from plangate.rules.pages import page
from plangate.rules.rule import Rule
from plangate.source import Location

SIGN = r'"driver": \{\s*"name": "plangate"'

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(outcome: Outcome) -> str:
    driver = {"name": "plangate", "version": __version__, "rules": [_rule(rule) for rule in RULES.values()]}
    told = [{"level": "note", "message": {"text": _literal(notice)}} for notice in notices(outcome)]
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": told}],
        "results": [_result(finding) for finding in outcome.findings],
    }
    return as_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}."},
        "help": {"text": f"Run `plangate explain {rule.name}`.", "markdown": page(rule.name)},
        "defaultConfiguration": {"level": rule.default},
    }


def _result(finding: Finding) -> dict[str, object]:
    text = _literal(explanation(finding))
    related = {}
    if finding.related is not None:
        # GitHub shows a related location only where the message links to it.
        text += f"\nSee [{_literal(finding.related.path)}](1)."
        related = {"relatedLocations": [{"id": 1, **_location(finding.related)}]}
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        "message": {"text": text},
        "locations": [_location(finding.location)],
        **related,
        "partialFingerprints": {"plangate/v1": fingerprint(finding)},
    }


def _location(location: Location) -> dict[str, object]:
    uri = quote(from_repository(location.path), errors="surrogateescape")
    region = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), location.span, strict=True))
    artifact = {"uri": f"file://{uri}" if uri.startswith("/") else uri}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _literal(text: str) -> str:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    return re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")
