"""Runs a command's rules on a project, and sets the findings against its configuration and baseline."""

from math import comb

from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.finding import Finding, Outcome
from plangate.project.types import Project
from plangate.rules import RULES
from plangate.wording import did_you_mean

_GROWN = "The baseline accepts other or fewer notes for these two."


def run_rules(evidence: Evidence, *, strict: bool = False) -> Outcome:
    project, baseline = evidence.project, evidence.baseline
    for name, place in project.config.level_places.items():
        if name not in RULES:
            raise PlangateError(
                f"{place}: there is no rule `{name}`. {did_you_mean(name, RULES)}`plangate explain` lists them"
            )
    findings, accepted = [], []
    for rule in sorted(RULES.values(), key=lambda rule: rule.late):
        level = project.config.levels.get(rule.name, rule.default)
        if level == "off" or evidence.command not in rule.commands:
            continue
        for found in rule.find(evidence):
            finding = found._replace(severity="warning") if level == "warning" else found
            if baseline.accepts(finding, evidence.command):
                accepted.append(finding)
            elif baseline.knows_pair(finding):
                findings.append(finding._replace(remarks=(*finding.remarks, _GROWN)))
            else:
                findings.append(finding)
    outcome = Outcome(
        findings=tuple(sorted(findings, key=_place)),
        plans=len(project.cues),
        checked=len(project.focus | project.dependants),
        pairs=_pairs(project, evidence.command),
        unmelodic=sum(not cue.plan.melodic and not cue.has_notes for cue in project.focus),
        accepted=tuple(sorted(accepted, key=_place)),
        references=sum(evidence.catalogue.searched.values()) if evidence.catalogue else None,
        strict=strict or project.config.strict,
        notices=tuple(dict.fromkeys(evidence.notices)),
        noun="plan" if evidence.command == "check" or all(cue.text for cue in project.cues) else "file",
    )
    if project.stranded and not outcome.errors and evidence.command == "check":
        raise PlangateError(
            f"{project.cues[0].path} was compared with nothing: no other plan is beside it. "
            "Name the other plans too, move it into plans/, or set `paths` in plangate.toml"
        )
    return outcome


def _place(finding: Finding) -> tuple[object, ...]:
    """By file: shared passages in the order of their notes, then the rest by line."""
    passage = finding.reprise and finding.reprise.passage
    order = (0, passage.line_a, passage.notes_a[0]) if passage else (1, *finding.location.marks[0][:2])
    return finding.location.path, order, finding.rule, finding.cues, finding.message


def _pairs(project: Project, command: str) -> int:
    compared = {cue for cue in project.cues if cue.has_notes or (command == "listen" and cue.plan.render)}
    focused = len(compared & project.focus) if command != "clear" else 0
    dependants = len(compared & project.dependants - project.focus)
    return focused * (len(compared) - focused) + comb(focused, 2) + comb(dependants, 2)
