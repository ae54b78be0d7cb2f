"""GitLab Code Quality."""

from collections import Counter

from plangate.baseline.entry import fingerprint
from plangate.finding import Outcome
from plangate.inert import as_json
from plangate.report.summary import from_repository

SIGN = r'\A\[\s*(\]\s*\Z|\{\s*"description")'

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(outcome: Outcome) -> str:
    # GitLab merges findings whose fingerprints are equal, as one slip typed twice in a file would be.
    seen: Counter[str] = Counter()
    issues = []
    for finding in outcome.findings:
        seen[name := fingerprint(finding)] += 1
        issues.append(
            {
                "description": finding.message + f" [{finding.related}]" * bool(finding.related),
                "check_name": finding.rule,
                "fingerprint": f"{name}-{seen[name]}",
                "severity": _SEVERITIES[finding.severity],
                "location": {
                    "path": from_repository(finding.location.path),
                    "lines": {"begin": finding.location.span.line},
                },
            }
        )
    return as_json(issues)
