"""One line a finding, as editors read it."""

from plangate.finding import Finding, Outcome
from plangate.inert import one_line
from plangate.report.summary import SUMMARY_SIGN, notices, summary

SIGN = SUMMARY_SIGN


def render(outcome: Outcome) -> str:
    return "\n".join([*map(line, outcome.findings), *map(one_line, notices(outcome)), summary(outcome), ""])


def line(finding: Finding) -> str:
    return one_line(f"{finding} [{finding.related}]" if finding.related else str(finding))
