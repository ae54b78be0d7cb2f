"""JSON for programs. Fields may be added; `version` rises when one changes its meaning or goes."""

from plangate.baseline.entry import fingerprint
from plangate.finding import Finding, Outcome
from plangate.inert import as_json
from plangate.report.summary import notices
from plangate.source import Location

VERSION = 1
SIGN = r'\A\{\s*"version": \d+,\s*"summary"'


def render(outcome: Outcome) -> str:
    summary = {
        "plans": outcome.plans,
        "pairs": outcome.pairs,
        "errors": outcome.errors,
        "warnings": outcome.warnings,
        "checked": outcome.checked,
        "unmelodic": outcome.unmelodic,
        "accepted": len(outcome.accepted),
        "references": outcome.references,
        "passed": outcome.passed,
        "notices": notices(outcome),
    }
    # One finding a line: easy to read and to diff, and several times quicker to write than indented JSON.
    rows = ",".join(f"\n    {as_json(fields(finding), None)[:-1]}" for finding in outcome.findings)
    head = f'{{\n  "version": {VERSION},\n  "summary": {as_json(summary, None)[:-1]}'
    return f'{head},\n  "findings": [{rows}\n  ]\n}}\n'


def fields(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        **_place(finding.location),
        "cues": finding.cues,
        **finding.details,
        "related": finding.related and _place(finding.related),
        "remarks": list(finding.remarks),
        "aligned": list(finding.aligned),
        "fix": finding.fix,
        "paste": finding.paste,
        "fingerprint": fingerprint(finding),
    }


def _place(location: Location) -> dict[str, object]:
    return {"path": location.path, **location.span._asdict(), "label": location.label}
