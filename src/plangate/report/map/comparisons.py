"""Two cues' notes side by side, with what the gate says of them."""

from plangate.baseline import Baseline
from plangate.baseline.entry import entry_for
from plangate.finding import Finding
from plangate.match import run
from plangate.match.types import HEAD_CELL
from plangate.plan.cue import Cue
from plangate.report.map.pairs import Pairs
from plangate.report.map.paths import Paths
from plangate.report.map.rolls import MOST_SHARED, Rolls
from plangate.report.map.types import Comparison
from plangate.reuse.reprise import Reprise, Side
from plangate.rules.declaring import licence_remark
from plangate.rules.reuse import evidence_remarks
from plangate.wording import count, manner

_FORMS = {"prime": "", "inversion": ", upside down", "retrograde": ", backwards"}
_UNMEASURED = "The gate found no passage that counts as reuse."


class Comparer:
    def __init__(self, pairs: Pairs, baseline: Baseline, rolls: Rolls, paths: Paths) -> None:
        self._pairs, self._rolls, self._paths = pairs, rolls, paths
        self._baseline = baseline

    def passage(self, reprise: Reprise, crowd: int) -> Comparison:
        finding, status = self._pairs.judged(reprise)
        remarks = evidence_remarks(reprise.passage)
        remarks += [f"{count(crowd, 'more cue')} share these notes: see the matrix."] * bool(crowd)
        remarks += [f"The first {MOST_SHARED} shared notes are drawn."] * (reprise.size > MOST_SHARED)
        if finding is None and status == "undeclared":
            remarks.append("Its rule is switched off, so the gate passes it.")
        elif finding and status == "accepted":
            remarks.append(self._acceptance(finding))
        elif finding and finding.severity == "warning":
            remarks.append("This is a warning, not an error.")
        how = manner(reprise.transposition, reprise.time_ratio)
        return Comparison(
            status,
            f"{count(reprise.size, 'shared note')}{_FORMS[reprise.passage.form]}, {how}",
            self._rolls.passage(reprise.here),
            self._rolls.passage(reprise.there),
            reprise.passage.form,
            tuple(remarks),
            _licence(reprise),
            *((finding.rule, self._paths(finding.fix), finding.paste) if finding else ()),
        )

    def hooks(self, cue: Cue, other: Cue) -> list[Comparison]:
        """For a declared pair with no passage. A short quotation still shows, as the cells' longest run."""
        here, there = self._rolls.hook(cue), self._rolls.hook(other)
        if here is None or there is None:
            return []
        title = "No shared passage"
        if cue.head_cell.pitches and other.head_cell.pitches:
            [found] = run.evidence([cue.head_cell, other.head_cell], [(0, 1)])
            if found.counted_run:
                title = f"The head cells' longest run is {count(found.counted_run, 'note')}"
                here, there = (
                    self._rolls.passage(Side(one, HEAD_CELL, tuple(range(start, start + found.counted_run))))
                    for one, start in ((cue, found.start_a), (other, found.start_b))
                )
        return [Comparison("declared", title, here, there, remarks=(_UNMEASURED,))]

    def _acceptance(self, finding: Finding) -> str:
        found = entry_for(finding, "check")
        entries = (entry for entry in self._baseline.entries if entry.reason and entry.cues == found.cues)
        reason = next((entry.reason for entry in entries if entry.covers(found)), "")
        return f"The baseline accepts this: {reason}" if reason else "The baseline accepts this."


def _licence(reprise: Reprise) -> str:
    verdict = reprise.verdict
    if not verdict.covered:
        return licence_remark(reprise.cue, reprise.other, reprise.size, verdict)
    licence = verdict.licence
    extent = "the full theme" if licence.notes is None else count(licence.notes, "note")
    if licence.kind == "direct":
        return f"The declaration covers {extent}."
    return f"Both quote {licence.ancestor}, which covers {extent}."
