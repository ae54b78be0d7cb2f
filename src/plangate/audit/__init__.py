"""Listening to a project's renders. It needs the `audio` extra, so it is imported only where there are some."""

from collections.abc import Iterator
from functools import cached_property

from plangate.audio.hooks import searchable
from plangate.audio.salience import Recording, hear
from plangate.audit.echo import Echo, heard_in, hook_against_hook, one_for_each_tune
from plangate.audit.hook import Hook, heard_hook, planned_hook
from plangate.audit.statements import presence_in
from plangate.clearance.borrowing import Borrowing
from plangate.clearance.catalogue import Catalogue
from plangate.errors import UnreadableError
from plangate.files import absolute, shown
from plangate.licence import Licences
from plangate.plan.cue import Cue
from plangate.plan.load import blame
from plangate.presence.types import Presence
from plangate.progress import Progress
from plangate.project.types import Project


class Audit:
    """Only one recording is in memory at a time. Each pass takes its features from the cache."""

    def __init__(
        self,
        project: Project,
        licences: Licences,
        catalogue: Catalogue | None,
        notices: list[str],
        progress: Progress,
    ) -> None:
        self._project, self._licences, self._catalogue = project, licences, catalogue
        self._notices, self._progress = notices, progress
        self._seconds: dict[Cue, float] = {}
        self.silent: set[Cue] = set()

    @cached_property
    def hooks(self) -> dict[Cue, Hook]:
        found = {cue: planned_hook(cue) for cue in self._project.cues if cue.has_notes}
        bare = [cue for cue in self._project.cues if cue.plan.melodic and not cue.has_notes]
        found |= {cue: heard_hook(cue, recording) for cue, recording in self._heard("Finding hooks", bare)}
        usable = {cue: hook for cue, hook in found.items() if hook and searchable(hook.melody)}
        for cue in self._project.focused:
            if cue in found and cue not in usable and cue not in self.silent:
                self._notices.append(f"{cue.id} has no hook that is clear enough to listen for.")
        return usable

    @cached_property
    def presence(self) -> dict[Cue, Presence]:
        cues = [cue for cue in self._project.focused if cue in self.hooks and not self.hooks[cue].extracted]
        heard = self._heard("Listening for each cue's own hook", cues)
        return {cue: presence_in(recording, self._seconds[cue], self.hooks[cue]) for cue, recording in heard}

    @cached_property
    def echoes(self) -> list[Echo]:
        focus, licences = self._project.focus, self._licences
        hooks = [self.hooks[cue] for cue in self._project.cues if cue in self.hooks]
        found = list(hook_against_hook(hooks, licences, self._project.config.thresholds))
        for cue, recording in self._heard("Listening for other cues' hooks", list(self._project.cues)):
            others = (hook for hook in hooks if hook.cue is not cue and (cue in focus or hook.cue in focus))
            found += filter(None, (heard_in(cue, recording, hook, licences) for hook in others))
        return one_for_each_tune(
            (echo for echo in found if echo.cue in focus or echo.hook.cue in focus), focus
        )

    @property
    def samples(self) -> list[Borrowing]:
        return self._borrowed[0]

    @property
    def replays(self) -> list[Borrowing]:
        return self._borrowed[1]

    @cached_property
    def _borrowed(self) -> tuple[list[Borrowing], list[Borrowing]]:
        samples: list[Borrowing] = []
        replays: list[Borrowing] = []
        if (catalogue := self._catalogue) is not None:
            from plangate.clearance.recordings import Recordings

            references = Recordings(catalogue, self._notices, self._progress)
            for cue, recording in self._heard("Searching the catalogue", self._project.focused):
                own = references.samples(cue, cue.named_file(cue.plan.render or ""))
                samples += own
                replays += references.replays(cue, recording, own)
        return samples, replays

    def _heard(self, doing: str, cues: list[Cue]) -> Iterator[tuple[Cue, Recording]]:
        """Each render that can be read. One that can't is a fault of its plan."""
        rendered = [cue for cue in cues if cue.plan.render and cue.is_sound("render")]
        for done, cue in enumerate(rendered):
            self._progress(doing, done, len(rendered))
            file = absolute(cue.named_file(cue.plan.render or ""))
            try:
                self._project.boundary.require(file, text=False)
                recording, condition = hear(file)
            except UnreadableError as error:
                blame(cue, ("render",), f"the audio `{cue.plan.render}` can't be read: {error}")
                if cue not in self._project.focus:
                    self._notices.append(f"{shown(file)} was not searched: {error}.")
                continue
            self._seconds[cue] = condition.seconds
            self.silent.update([cue] * condition.silent)
            if condition.remark and cue in self._project.focus:
                self._notices.append(f"{shown(file)}: {condition.remark}.")
            yield cue, recording
