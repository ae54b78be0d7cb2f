from collections.abc import Iterator

from plangate.baseline.entry import Entry
from plangate.evidence import Evidence
from plangate.files import shown
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.source import Location, Span


def stale_entries(evidence: Evidence) -> set[Entry]:
    """The entries that accepted nothing, of those that this run was in a position to use."""
    project, baseline = evidence.project, evidence.baseline
    whole = len(project.focus) == len(project.cues)
    in_view = {cue.id for cue in project.focus} | project.touched
    # A plan that can't be read, or a rule that is off, proves nothing gone.
    doubtful = {cue.id for cue in project.cues if cue.faults}
    if any(not cue.named for cue in project.cues) or (evidence.catalogue and evidence.catalogue.unread):
        return set()
    return {
        entry
        for entry in baseline.entries
        if entry not in baseline.used
        and entry.command == evidence.command
        and project.config.levels.get(entry.rule) != "off"
        and (whole or not in_view.isdisjoint(entry.cues))
        and doubtful.isdisjoint(entry.cues)
    }


def find(evidence: Evidence) -> Iterator[Finding]:
    baseline = evidence.baseline
    if baseline.file is None or not baseline.entries or not (stale := stale_entries(evidence)):
        return
    from plangate.baseline.file import entry_spans

    spans = entry_spans(baseline.text)
    prune = "plangate baseline --prune" + " --listen" * (evidence.command == "listen")
    fix = f"Run `{prune}`, so that it can't hide a later copy."
    for entry in baseline.entries:
        place = Location(shown(baseline.file), (next(spans, Span()),), baseline.text)
        if entry in stale:
            message = f"the entry for {' and '.join(entry.cues)} no longer matches a finding"
            yield Finding(RULE.name, message, place, entry.cues, fix)


RULE = Rule(
    "stale-baseline", "warning", "A baseline entry matches no finding", find, ("check", "listen"), late=True
)
