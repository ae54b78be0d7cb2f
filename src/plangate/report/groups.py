"""Findings about one tune, gathered so that a reader meets it once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.finding import Finding
from plangate.licence import names_of
from plangate.reuse.reprise import Reprise, Side

_Reprises = dict[int, Reprise]
"""By their findings' places in the list."""


class Group(NamedTuple):
    findings: list[Finding]
    """The first speaks for the others."""
    spokes: Sequence[Reprise] = ()
    """Where several cues share a hub's tune, one for each; the hub is every spoke's `other`."""


def grouped(findings: Sequence[Finding]) -> list[Group]:
    """In the order of each group's first finding. Every finding is in exactly one."""
    left = {
        at: one.reprise
        for at, one in enumerate(findings)
        if one.reprise and one.reprise.passage.form == "prime"
    }
    followers = _take_followers(left)
    members = [*_take_stars(findings, left), *((some, []) for some in _fans(findings, left))]
    for some, _ in members:
        some.extend([follower for at in some for follower in followers.get(at, ())])
    taken = {at for some, _ in members for at in some}
    members += [([at], []) for at in range(len(findings)) if at not in taken]
    members.sort(key=lambda member: member[0][0])
    return [Group([findings[at] for at in some], spokes) for some, spokes in members]


def _take_followers(left: _Reprises) -> dict[int, list[int]]:
    """For a cue's finding against a theme, its findings against the cues that declare that theme."""
    followers = defaultdict(list)
    if traced := {at: one for at, one in left.items() if one.source}:
        direct = {
            (one.cue, name): at
            for at, one in left.items()
            if not one.source
            for name in names_of(one.other.plan)
        }
        for at, one in traced.items():
            if (one.cue, one.source) in direct:
                followers[direct[one.cue, one.source]].append(at)
                del left[at]
    return followers


def _take_stars(findings: Sequence[Finding], left: _Reprises) -> Iterator[tuple[list[int], list[Reprise]]]:
    """Several cues that have one cue's tune, with what they share of it among themselves."""
    pointing, standing = defaultdict(list), defaultdict(list)
    for at, reprise in left.items():
        pointing[reprise.other].append(at)
        standing[reprise.cue].append(at)
    # Findings stand on the junior cue, so the cue that most of them point at is the likeliest source.
    for hub in sorted(pointing, key=lambda cue: (-len(pointing[cue]), cue.id)):
        for alike in _by_tune(findings, {at: left[at].there for at in pointing[hub] if at in left}):
            spokes = {left[at].cue: at for at in reversed(alike) if at in left}
            if len(spokes) < 2:
                continue
            among = [
                at
                for cue, own in spokes.items()
                for at in standing[cue]
                if at in left
                and left[at].other in spokes
                and findings[at].severity == findings[own].severity
                and _lies_within(left[at].here, left[own].here)
            ]
            ordered = sorted(spokes.values(), key=lambda at: left[at].cue.id)
            yield [*ordered, *among], [left.pop(at) for at in ordered]
            for at in among:
                del left[at]


def _fans(findings: Sequence[Finding], left: _Reprises) -> Iterator[list[int]]:
    """One cue's findings about one passage."""
    standing: dict[object, dict[int, Side]] = defaultdict(dict)
    for at, reprise in left.items():
        standing[reprise.cue][at] = reprise.here
    for sides in standing.values():
        yield from _by_tune(findings, sides)


def _by_tune(findings: Sequence[Finding], sides: dict[int, Side]) -> Iterator[list[int]]:
    """Passages of one cue, in sets that mostly overlap, each led by its longest."""
    waiting = sorted(sides, key=lambda at: -len(sides[at].notes))
    while waiting:
        tune, severity = sides[waiting[0]], findings[waiting[0]].severity
        alike = dict.fromkeys(
            at for at in waiting if findings[at].severity == severity and _covers_most(sides[at], tune)
        )
        waiting = [at for at in waiting if at not in alike]
        yield list(alike)


def _covers_most(part: Side, whole: Side) -> bool:
    common = min(whole.notes[-1], part.notes[-1]) - max(whole.notes[0], part.notes[0]) + 1
    return whole.line == part.line and 3 * common >= 2 * len(whole.notes)


def _lies_within(part: Side, whole: Side) -> bool:
    return part.line == whole.line and whole.notes[0] <= part.notes[0] and part.notes[-1] <= whole.notes[-1]
