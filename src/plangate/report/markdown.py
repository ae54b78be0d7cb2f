"""A Markdown summary, for a CI job's page or a comment. Plan text goes in code spans, where nothing is markup."""

import re

from plangate.finding import Finding, Outcome
from plangate.inert import inert, one_line
from plangate.report.summary import explanation, from_repository, notices, summary
from plangate.wording import count

SIGN = r"\A## plangate\n"

# A GitHub step summary holds 1 MiB, and is dropped whole if it is larger.
_MOST_BYTES = 1_000_000
_TABLE = "| severity | rule | where | finding |\n|---|---|---|---|\n"


def render(outcome: Outcome) -> str:
    findings = sorted(outcome.findings, key=lambda finding: finding.severity != "error")
    head = f"## plangate\n\n**{summary(outcome)}**\n\n" + "".join(f"{_code(n)}\n\n" for n in notices(outcome))
    if not findings:
        return head
    rows = _fitting([_row(finding) for finding in findings], _MOST_BYTES - len(head.encode()))
    text = head + _TABLE + "".join(rows)
    if left := len(findings) - len(rows):
        return f"{text}\nThere is no room here for {count(left, 'more finding')}. The log has them all.\n"
    return text + "".join(_fitting([_details(f) for f in findings], _MOST_BYTES - len(text.encode())))


def _fitting(blocks: list[str], room: int) -> list[str]:
    for at, block in enumerate(blocks):
        if (room := room - len(block.encode())) < 0:
            return blocks[:at]
    return blocks


def _where(finding: Finding) -> str:
    return _code(f"{from_repository(finding.location.path)}:{finding.location.span.line}")


def _row(finding: Finding) -> str:
    cells = finding.severity, finding.rule, _where(finding), _code(finding.message.replace("`", "'"))
    return "| " + " | ".join(re.sub(r"\\*\|", r"\\|", cell) for cell in cells) + " |\n"


def _details(finding: Finding) -> str:
    text = inert(explanation(finding))
    fence = "``" + _ticks(text)
    return f"\n#### {finding.rule} in {_where(finding)}\n\n{fence}text\n{text}\n{fence}\n"


def _code(text: str) -> str:
    ticks = _ticks(text := one_line(text))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _ticks(text: str) -> str:
    return "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
