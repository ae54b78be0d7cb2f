"""Findings about one tune, gathered round the cue that the others share it with."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from plangate.finding import Finding
from plangate.reprise import Reprise, Side


class Group(NamedTuple):
    findings: list[Finding]
    spokes: Sequence[Reprise] = ()
    """One for each cue but the hub, which is every spoke's `other`. Empty for a finding that stands alone."""


def grouped(findings: Sequence[Finding]) -> list[Group]:
    """In the order of each group's first finding. Every finding is in exactly one."""
    views = defaultdict(list)
    for at, finding in enumerate(findings):
        if finding.reprise is not None and finding.reprise.passage.form == "prime":
            views[finding.reprise.other].append((at, finding.reprise))
            views[finding.reprise.cue].append((at, finding.reprise.swapped()))
    # Findings stand on the junior cue, so the cue that most of them point at is the likeliest source.
    pointed_at = {cue: sum(findings[at].cues[1] == cue.id for at, _ in some) for cue, some in views.items()}
    groups: dict[int, Group] = {}
    taken: set[int] = set()
    for hub in sorted(views, key=lambda cue: (-pointed_at[cue], cue.id)):
        waiting = sorted(views[hub], key=lambda view: -view[1].size)
        while waiting := [view for view in waiting if view[0] not in taken]:
            tune, severity = waiting[0][1].there, findings[waiting[0][0]].severity
            spokes: dict[str, tuple[int, Reprise]] = {}
            for at, reprise in waiting:
                if findings[at].severity == severity and _is_same_tune(tune, reprise.there):
                    spokes.setdefault(reprise.cue.id, (at, reprise))
            members = {at for at, _ in spokes.values()}
            members |= {
                at
                for _, spoke in spokes.values()
                for at, reprise in views[spoke.cue]
                if at not in taken
                and reprise.cue.id in spokes
                and findings[at].severity == severity
                and _lies_within(reprise.there, spoke.here)
            }
            taken |= members
            ordered = [spokes[name][1] for name in sorted(spokes)] if len(spokes) > 1 else []
            groups[min(members)] = Group([findings[at] for at in sorted(members)], ordered)
    groups |= {at: Group([finding]) for at, finding in enumerate(findings) if at not in taken}
    return [groups[at] for at in sorted(groups)]


def _is_same_tune(a: Side, b: Side) -> bool:
    common = min(a.notes[-1], b.notes[-1]) - max(a.notes[0], b.notes[0]) + 1
    return a.line == b.line and 3 * common >= 2 * len(a.notes)


def _lies_within(part: Side, whole: Side) -> bool:
    return part.line == whole.line and whole.notes[0] <= part.notes[0] and part.notes[-1] <= whole.notes[-1]
