"""What the rules judge. Each kind is worked out when a rule first asks for it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from plangate import audio
from plangate.baseline import read_baseline
from plangate.clearance.borrowing import Borrowing
from plangate.clearance.catalogue import Catalogue
from plangate.licence import Licences
from plangate.plan.cue import Cue
from plangate.plan.document import Keys
from plangate.plan.schema import Reference
from plangate.presence.types import Presence
from plangate.progress import Progress, quietly
from plangate.project.types import Project
from plangate.reuse.reprise import Reprise
from plangate.reuse.sharing import Shared, shared_between
from plangate.reuse.verdicts import by_seniority, reprises_in, thinned, traced

if TYPE_CHECKING:
    from plangate.audit import Audit
    from plangate.presence.advice import Weakness


class Evidence:
    def __init__(self, project: Project, command: str = "check", progress: Progress = quietly) -> None:
        self.project = project
        self.command = command
        self.baseline = read_baseline(
            project.baseline_file if project.heeds_baseline else None, project.boundary
        )
        self.notices = list(project.notices)
        self.catalogue = (
            Catalogue(project.config.catalogue, project.boundary) if project.config.catalogue else None
        )
        self.progress = progress
        self.licences = Licences(project.cues, project.config.canon)

    def references(self, *, affected: bool = False) -> Iterator[tuple[Cue, Keys, Reference]]:
        """The focused cues' references and, with `affected`, any whose partner has changed."""
        project = self.project
        for cue in project.cues:
            for keys, reference in cue.references():
                if cue in project.focus or (affected and reference.partner in project.touched):
                    yield cue, keys, reference

    def partners(self, cue: Cue, reference: Reference) -> list[Cue]:
        return [other for other in self.licences.named.get(reference.partner, ()) if other is not cue]

    @cached_property
    def shared(self) -> list[Shared]:
        project = self.project
        self.progress("Comparing cues", 0, 0)
        return shared_between(
            project.cues, project.focus | project.dependants, project.config.thresholds, project.place
        )

    def reprises(self) -> Iterator[Reprise]:
        return reprises_in(self.project, self.licences, self.shared)

    @cached_property
    def unlicensed(self) -> list[Reprise]:
        past = (reprise for reprise in self.reprises() if not reprise.verdict.covered)
        kept = thinned(past, by_seniority(self.project.cues, self.licences))
        return [traced(reprise, self.licences) for reprise in kept]

    @cached_property
    def borrowed_melodies(self) -> list[Borrowing]:
        tuneful = [cue for cue in self.project.focused if cue.has_notes]
        if self.catalogue is None or not tuneful:
            return []
        from plangate.clearance.melodies import borrowed_melodies

        return list(borrowed_melodies(tuneful, self.catalogue, self.notices, self.progress))

    @cached_property
    def borrowed_words(self) -> list[Borrowing]:
        sung = [cue for cue in self.project.focused if cue.plan.lyrics and cue.is_sound("lyrics")]
        if self.catalogue is None or not sung:
            return []
        from plangate.clearance.words import borrowed_words

        paraphrases = self.project.config.paraphrases
        return list(
            borrowed_words(sung, self.catalogue, self.notices, self.progress, paraphrases=paraphrases)
        )

    @cached_property
    def presence(self) -> Mapping[Cue, Presence]:
        """The hook's statements in each focused cue that has a head cell and a whole melody."""
        from plangate.presence.written import presence_in

        self.progress("Finding each hook's statements", 0, 0)
        return presence_in(self.project.focused)

    def weak_hooks(self, kind: str) -> "Iterator[tuple[Cue, Weakness]]":
        return ((cue, weakness) for cue, weakness in self._weaknesses.items() if weakness.kind == kind)

    @cached_property
    def _weaknesses(self) -> "dict[Cue, Weakness]":
        if not any(cue.melody.pitches and cue.head_cell.pitches for cue in self.project.focus):
            return {}
        from plangate.presence.advice import weaknesses
        from plangate.presence.excuses import Excuses

        return weaknesses(self.project, Excuses(self.licences, self.shared), self.progress)

    @cached_property
    def audit(self) -> "Audit | None":
        """What is heard in the renders; None where there are none, so that nothing needs the audio extra."""
        if not any(cue.plan.render for cue in self.project.cues):
            return None
        audio.require()
        from plangate.audit import Audit

        return Audit(self.project, self.licences, self.catalogue, self.notices, self.progress)

    @property
    def heard_presence(self) -> Mapping[Cue, Presence]:
        return self.audit.presence if self.audit else {}
