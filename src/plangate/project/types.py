"""A project: every cue that is compared, and the ones that this run reports on."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from plangate.boundary import Boundary
from plangate.plan.cue import Cue
from plangate.project.config import Config
from plangate.project.discovery import BASELINE_NAME


class Project(NamedTuple):
    cues: tuple[Cue, ...]
    """In order of id, so that nothing depends on the order of files."""
    focus: frozenset[Cue]
    """The cues that are reported on."""
    config: Config
    boundary: Boundary
    homes: tuple[Path, ...] = ()
    """The folders and files that the plans came from; none for plans that are given as data."""
    recent: frozenset[Cue] = frozenset()
    """Cues that are known to have changed. A finding about two cues is put on such a one's lines."""
    touched: frozenset[str] = frozenset()
    """Names that changed plans have or had. A declaration of one is looked at again."""
    stranded: bool = False
    """Whether this is one stray file, for which no project was found."""
    place: str = ""
    """The name that the cache keeps its results under; empty to keep none."""
    notices: tuple[str, ...] = ()
    heeds_baseline: bool = True

    @property
    def focused(self) -> list[Cue]:
        return [cue for cue in self.cues if cue in self.focus]

    @property
    def dependants(self) -> frozenset[Cue]:
        """The cues whose licences a changed plan may have changed."""
        return frozenset(cue for cue in self.cues if self.touched and self.touched & cue.declared_names())

    @property
    def baseline_file(self) -> Path | None:
        """Beside the configuration, unless there is already one beside the plans."""
        if self.config.baseline or not self.homes:
            return self.config.baseline
        home = self.homes[0] if self.homes[0].is_dir() else self.homes[0].parent
        beside = home.parent if home.name.lower() == "plans" else home
        places = [
            folder / BASELINE_NAME
            for folder in (self.config.file.parent if self.config.file else beside, beside)
        ]
        return next(filter(os.path.lexists, places), places[0])


def in_order(cues: Sequence[Cue]) -> tuple[Cue, ...]:
    return tuple(sorted(cues, key=lambda cue: (cue.id, cue.path)))
