"""Shared passages meet the licences."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from plangate.licence import Licence, Licences, Verdict, judge
from plangate.match.search import holds
from plangate.match.types import Line, Passage
from plangate.plan.cue import Cue
from plangate.project.types import Project
from plangate.reuse.reprise import Reprise
from plangate.reuse.sharing import Shared

CROWD = 50
"""Past this many partners a cue gets one finding for each passage, not one for each partner."""


def reprises_in(project: Project, licences: Licences, shared: Iterable[Shared]) -> Iterator[Reprise]:
    """Every passage of every pair that the run reports on, licensed or not."""
    focus, dependants = project.focus, project.dependants
    urgency = {cue: (cue in focus, cue in project.recent) for cue in project.cues}
    rank = {cue: at for at, cue in enumerate(by_seniority(project.cues, licences))}
    inheritance = functools.cache(
        lambda sources, cue, line, notes: inherited(sources, cue.lines[line], notes)
    )

    def stands_on(cue: Cue, other: Cue) -> bool:
        """The cue that was asked about or has changed; else the one that declares; else the junior."""
        if urgency[cue] != urgency[other]:
            return urgency[cue] > urgency[other]
        declares = licences.declares(cue, other)
        return declares if declares != licences.declares(other, cue) else rank[cue] > rank[other]

    for group in shared:
        # A turned passage is only a warning, so it must not use up a licence that an error needs.
        passages = sorted(group.passages, key=lambda passage: passage.form != "prime")
        swapped = [passage.swapped() for passage in passages]
        judged: dict[tuple[Licence, ...], list[Verdict]] = {}

        def own(at: int, licence: Licence, group: Shared = group, of: list[Passage] = passages) -> int:
            return max(
                inheritance(licence.sources, group.a[0], of[at].line_a, of[at].notes_a),
                inheritance(licence.sources, group.b[0], of[at].line_b, of[at].notes_b),
            )

        for a, b in group.pairs():
            if a.id == b.id or not (a in focus or b in focus or (a in dependants and b in dependants)):
                continue
            held = licences.between(a, b)
            if held not in judged:
                judged[held] = judge(
                    [len(passage.notes_a) - passage.spare for passage in passages], held, own
                )
            cue, other, oriented = (a, b, passages) if stands_on(a, b) else (b, a, swapped)
            for passage, verdict in zip(oriented, judged[held], strict=True):
                yield Reprise(cue, other, passage, verdict)


def by_seniority(cues: Iterable[Cue], licences: Licences) -> list[Cue]:
    """The likeliest source of a tune first: the cue that most others declare."""
    votes = Counter(cue for some in licences.declarations.values() for one in some for cue in one.targets)
    return sorted(cues, key=lambda cue: (-votes[cue], cue.id, cue.path))


def thinned(reprises: Iterable[Reprise], seniors: list[Cue]) -> list[Reprise]:
    """A thousand cues with one tune are half a million pairs. Each is reported against the senior one only."""
    partners: Counter[Cue] = Counter()
    alike = defaultdict(list)
    for reprise in reprises:
        passage = reprise.passage
        alike[reprise.cue, passage.line_a, passage.notes_a, passage.form].append(reprise)
    for (cue, *_), some in alike.items():
        partners[cue] += len(some)
        partners.update(reprise.other for reprise in some)
    rank = {cue: at for at, cue in enumerate(seniors)}
    kept = []
    for (cue, *_), some in alike.items():
        if partners[cue] > CROWD:
            kept.append(min(some, key=lambda reprise: rank[reprise.other])._replace(crowd=len(some)))
        else:
            kept += some
    return kept


def traced(reprise: Reprise, licences: Licences) -> Reprise:
    """Where the other cue has the notes from a theme that it declares, the cure is to declare that theme."""
    if reprise.verdict.licence.kind == "none":
        needed = reprise.size - reprise.passage.spare
        for name, targets, notes, _ in licences.declarations[reprise.other]:
            sources, here = targets - {reprise.other}, reprise.here
            if (
                sources
                and (notes or needed) >= needed
                and inherited(sources, here.melody, here.notes) >= needed
            ):
                return reprise._replace(source=name)
    return reprise


def inherited(sources: frozenset[Cue], line: Line, notes: tuple[int, ...]) -> int:
    """How many of the notes are the ancestor's. One whose notes can't be read is as one with no plan."""
    if any(source.lost_notes for source in sources):
        return len(notes)
    most = 0
    for source in sources:
        if most < len(notes):
            most = max(most, holds(source.lines, line, notes))
    return most
