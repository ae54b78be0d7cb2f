"""Everything that is measured for a pair of cues, whatever the verdict."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.licence import NO_LICENCE, Licence, Verdict
from plangate.match import run
from plangate.match.search import likeness
from plangate.match.types import HEAD_CELL, Passage
from plangate.plan.cue import Cue
from plangate.reuse.reprise import Reprise

MOST_PAIRS = 2_000_000


class Comparison(NamedTuple):
    a: Cue
    b: Cue
    score: float
    run: run.Evidence
    licence: Licence
    """The widest that the two hold."""
    reprises: list[Reprise]

    @property
    def verdict(self) -> str:
        if not self.reprises:
            return "distinct"
        return "licensed" if all(reprise.verdict.covered for reprise in self.reprises) else "past the licence"

    @property
    def transposition(self) -> int | None:
        """Of the counted run, from a up to b."""
        return self._counted_run().transposition if self.run.counted_run else None

    @property
    def time_ratio(self) -> float | None:
        return self._counted_run().time_ratio if self.run.counted_run else None

    def _counted_run(self) -> Reprise:
        of_b, of_a = (
            tuple(range(at, at + self.run.counted_run)) for at in (self.run.start_b, self.run.start_a)
        )
        return Reprise(
            self.b, self.a, Passage(HEAD_CELL, HEAD_CELL, of_b, of_a, "run"), Verdict(self.licence, 0, False)
        )


def compare(evidence: Evidence) -> list[Comparison]:
    """The pairs among the focused cues, or of a lone one with each other cue. The most alike come first."""
    project = evidence.project
    alone = len(project.focus) == 1
    cues = [cue for cue in project.cues if cue.has_notes and (alone or cue in project.focus)]
    if not alone and len(cues) * (len(cues) - 1) // 2 > MOST_PAIRS:
        raise PlangateError(f"that is over {MOST_PAIRS:,} pairs. Name fewer plans, or use `plangate check`")
    if alone:
        own = [at for at, cue in enumerate(cues) if cue in project.focus]
        pairs = [(min(at, other), max(at, other)) for at in own for other in range(len(cues)) if other != at]
    else:
        pairs = list(combinations(range(len(cues)), 2))
    if not pairs:
        return []
    shared = defaultdict(list)
    for reprise in evidence.reprises():
        shared[frozenset((reprise.cue, reprise.other))].append(reprise)
    evidence.progress("Scoring pairs", 0, 0)
    scores = likeness([cue.lines for cue in cues], pairs)
    runs = run.evidence([cue.head_cell for cue in cues], pairs)
    found = []
    for (at, other), score, measured in zip(pairs, scores, runs, strict=True):
        a, b = cues[at], cues[other]
        widest = max(evidence.licences.between(a, b), key=_width, default=NO_LICENCE)
        found.append(Comparison(a, b, float(score), measured, widest, shared.get(frozenset((a, b)), [])))
    return sorted(found, key=lambda pair: -pair.score)


def _width(licence: Licence) -> tuple[bool, int, bool]:
    return licence.notes is None, licence.notes or 0, licence.kind == "direct"
