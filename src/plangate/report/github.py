"""GitHub Actions annotations."""

from plangate.finding import Finding, Outcome
from plangate.inert import inert, one_line
from plangate.report.summary import SUMMARY_SIGN, explanation, from_repository, notices, summary
from plangate.wording import shortened

SIGN = SUMMARY_SIGN

_LONGEST_MESSAGE = 4096


def render(outcome: Outcome) -> str:
    # GitHub shows ten annotations a level, so each file gets one before any gets a second.
    seen: dict[tuple[str, str], int] = {}
    turns = []
    for finding in outcome.findings:
        key = finding.location.path, finding.severity
        seen[key] = seen.get(key, 0) + 1
        turns.append((seen[key], finding))
    lines = [_annotation(finding) for _, finding in sorted(turns, key=lambda turn: turn[0])]
    return "\n".join([*lines, *map(one_line, notices(outcome)), summary(outcome), ""])


def _annotation(finding: Finding) -> str:
    span = finding.location.span
    properties = {"file": from_repository(finding.location.path), "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:
        properties |= {"col": span.column, "endColumn": max(span.end_column - 1, span.column)}
    properties["title"] = f"plangate ({finding.rule})"
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return (
        f"::{finding.severity} {listed}::{_escaped(shortened(inert(explanation(finding)), _LONGEST_MESSAGE))}"
    )


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return inert(_escaped(text).replace(":", "%3A").replace(",", "%2C"))
