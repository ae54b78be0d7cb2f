"""Every pair of cues that shares a passage, how it stands, and which pairs the page compares note by note."""

from collections import defaultdict
from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.finding import Finding, Outcome
from plangate.plan.cue import Cue
from plangate.report.map.types import Status
from plangate.reuse.reprise import Reprise
from plangate.reuse.verdicts import by_seniority

_FEW = 5
"""A cue that shares one passage with more cues than this is compared with the senior one only."""
_FEW_FINDINGS = 1_000
"""Up to this many unlicensed passages, each is compared, however many cues have it."""

Pair = tuple[int, int]
"""Two cues' numbers, the lower first."""


class Pairs:
    def __init__(self, evidence: Evidence, outcome: Outcome) -> None:
        cues = evidence.project.cues
        self.number = {cue: at for at, cue in enumerate(cues)}
        self.rank = {cue: at for at, cue in enumerate(by_seniority(cues, evidence.licences))}
        self._judged: dict[tuple[object, ...], tuple[Finding, Status]] = {}
        self._note(outcome.findings, "undeclared")
        self._note(outcome.accepted, "accepted")
        self.reprises: dict[Pair, list[Reprise]] = defaultdict(list)
        for reprise in evidence.reprises():
            self.reprises[self.of(reprise.cue, reprise.other)].append(reprise)

    def of(self, a: Cue, b: Cue) -> Pair:
        first, second = self.number[a], self.number[b]
        return (first, second) if first < second else (second, first)

    def judged(self, reprise: Reprise) -> tuple[Finding | None, Status]:
        """An unlicensed passage has no finding where its rule is off. In a crowd it has the crowd's."""
        if reprise.verdict.covered:
            return None, "declared"
        notes = _notes(reprise)
        own = self._judged.get((*notes, reprise.other, reprise.passage))
        return own or self._judged.get(notes) or (None, "undeclared")

    def compared(self) -> Iterator[tuple[Reprise, int]]:
        """Each passage to compare, and how many more cues it stands for."""
        alike = defaultdict(list)
        for some in self.reprises.values():
            for reprise in some:
                alike[*_notes(reprise), self.judged(reprise)[1]].append(reprise)
        unlicensed = sum(len(some) for some in alike.values() if not some[0].verdict.covered)
        for some in alike.values():
            if len(some) > _FEW and (some[0].verdict.covered or unlicensed > _FEW_FINDINGS):
                yield min(some, key=lambda reprise: self.rank[reprise.other]), len(some) - 1
            else:
                yield from ((reprise, 0) for reprise in some)

    def _note(self, findings: tuple[Finding, ...], status: Status) -> None:
        for finding in findings:
            if reprise := finding.reprise:
                partner = () if reprise.crowd else (reprise.other, reprise.passage)
                self._judged[*_notes(reprise), *partner] = finding, status


def _notes(reprise: Reprise) -> tuple[object, ...]:
    passage = reprise.passage
    return reprise.cue, passage.line_a, passage.notes_a, passage.form
