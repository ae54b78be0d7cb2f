"""Gathers all that the page says of a project."""

from collections.abc import Mapping

from plangate.evidence import Evidence
from plangate.finding import Outcome
from plangate.plan.cue import Cue
from plangate.presence.types import Presence
from plangate.report.map.comparisons import Comparer
from plangate.report.map.links import Links
from plangate.report.map.matrix import matrix_of
from plangate.report.map.pairs import Pairs
from plangate.report.map.paths import Paths
from plangate.report.map.rolls import Rolls
from plangate.report.map.themes import Themes
from plangate.report.map.timelines import timeline_of
from plangate.report.map.types import Atlas, CueCard, Problem
from plangate.report.summary import notices, summary


def atlas_of(
    evidence: Evidence, outcome: Outcome, written: Mapping[Cue, Presence], heard: Mapping[Cue, Presence]
) -> Atlas:
    project = evidence.project
    paths, pairs = Paths(project), Pairs(evidence, outcome)
    rolls, themes = Rolls(paths), Themes(evidence, pairs)
    sources = {"notes": written, "render": heard}
    cards = [
        CueCard(
            cue.id,
            cue.plan.theme_id,
            cue.plan.theme_family,
            paths(cue.path),
            "unreadable" if _is_unreadable(cue) else "melodic" if cue.has_notes else "unmelodic",
            rolls.hook(cue),
            cue.tempo and round(cue.tempo, 1),
            [timeline_of(source, found[cue]) for source, found in sources.items() if cue in found],
        )
        for cue in project.cues
    ]
    links = Links(evidence, pairs, themes, Comparer(pairs, evidence.baseline, rolls, paths))
    return Atlas(
        outcome.passed,
        summary(outcome),
        [paths(notice) for notice in notices(outcome)],
        project.config.canon or (),
        cards,
        themes.every(links.every, links.returns),
        links.every,
        links.edges,
        matrix_of(links.statuses, [pairs.rank[cue] for cue in project.cues]),
        rolls.every,
        _problems(outcome, {cue.path: at for cue, at in pairs.number.items()}, paths),
    )


def _is_unreadable(cue: Cue) -> bool:
    return cue.lost_notes or (bool(cue.faults) and not cue.has_notes)


def _problems(outcome: Outcome, cue_at: Mapping[str, int], paths: Paths) -> list[Problem]:
    findings = sorted(
        (finding for finding in outcome.findings if finding.reprise is None),
        key=lambda one: (one.severity, paths(one.location.path), one.location.span, one.rule),
    )
    return [
        Problem(
            one.severity,
            one.rule,
            paths(one.message),
            paths(one.location),
            paths(one.fix),
            cue_at.get(one.location.path),
        )
        for one in findings
    ]
