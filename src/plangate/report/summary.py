"""The words and paths that several formats share."""

import functools
import os
from pathlib import Path

from plangate.boundary import repository_of
from plangate.files import absolute
from plangate.finding import Finding, Outcome
from plangate.wording import count

SUMMARY_SIGN = r"(?m)^(Passed|Failed): .*\d (plan|file)"


def summary(outcome: Outcome) -> str:
    counts = [count(n, noun) for n, noun in ((outcome.errors, "error"), (outcome.warnings, "warning")) if n]
    found = " and ".join(counts) or "no findings"
    part = f"{outcome.checked:,} of " if outcome.checked != outcome.plans else ""
    facts = [f"{count(outcome.pairs, 'pair')} compared"] * bool(outcome.pairs or outcome.references is None)
    facts += [f"{outcome.unmelodic:,} with no melody"] * bool(outcome.unmelodic)
    facts += [f"{count(len(outcome.accepted), 'finding')} hidden by the baseline"] * bool(outcome.accepted)
    facts += ["warnings fail under strict"] * (not outcome.passed and not outcome.errors)
    verdict = "Passed" if outcome.passed else "Failed"
    return (
        f"{verdict}: {found} in {part}{count(outcome.plans, outcome.noun)}"
        + f" ({'; '.join(facts)})" * bool(facts)
        + "."
    )


def notices(outcome: Outcome) -> list[str]:
    if outcome.references is None:
        return list(outcome.notices)
    searched = f"Searched {count(outcome.references, 'reference')}."
    return [*outcome.notices, f"{searched} Finding nothing is no certificate: the catalogue is the ceiling."]


def explanation(finding: Finding) -> str:
    """All that a finding says, as plain text, for a reader who sees it beside its first location."""
    other = finding.related
    lines = [
        finding.message,
        f"Here: {finding.location.label}." * bool(finding.location.label),
        f"There: {other}{f' ({other.label})' * bool(other.label)}." if other else "",
        *finding.remarks,
        *finding.aligned,
        finding.fix,
        finding.paste,
    ]
    return "\n".join(filter(None, lines))


def from_repository(path: str) -> str:
    """A shown path as a code host wants it: from the root of the repository."""
    return _from_root(path, Path.cwd(), os.environ.get("GITHUB_WORKSPACE"))


@functools.lru_cache(maxsize=16_384)
def _from_root(path: str, here: Path, workspace: str | None) -> str:
    file = absolute(here / path)
    root = repository_of(file.parent) or Path(workspace or here)
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else path
