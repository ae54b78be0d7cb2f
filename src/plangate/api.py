"""The Python API: `plangate.check` and `plangate.Gate`."""

import json
import os
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from plangate.boundary import Boundary
from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.files import absolute
from plangate.finding import Outcome
from plangate.gate import run_rules
from plangate.plan.cue import Cue
from plangate.plan.document import scalar
from plangate.plan.load import load_file, load_text
from plangate.project.config import Config
from plangate.project.opening import open_project
from plangate.project.settings import load_config
from plangate.project.types import Project, in_order

PathLike = str | os.PathLike[str]
PlanLike = Mapping[str, Any] | PathLike
"""A plan's keys as a mapping, or the path of its file."""


def check(*paths: PathLike, config: PathLike | None = None, strict: bool = False) -> Outcome:
    """What `plangate check PATHS` finds. Raises PlangateError where that would exit with 2."""
    project = open_project([Path(path) for path in paths], config_file=_path(config))
    return run_rules(Evidence(project), strict=strict)


class Gate:
    """The cues accepted so far, against which each candidate is checked. Nothing is written to disk.

    `accepted` is a folder of plans, whose configuration and baseline then apply, or any number of plans.
    The files that a mapping names are found from the working folder.
    """

    def __init__(
        self,
        accepted: PathLike | Iterable[PlanLike] = (),
        *,
        config: PathLike | None = None,
        strict: bool = False,
    ) -> None:
        self._strict = strict
        if isinstance(accepted, str | os.PathLike):
            self._project = open_project(
                [Path(accepted)], config_file=_path(config), may_be_empty=True, caching=False
            )
            self._project = self._project._replace(stranded=False)
            return
        settings = Config() if config is None else load_config(Path(config))
        self._project = Project((), frozenset(), settings, Boundary(Path.cwd()))
        plans = [accepted] if isinstance(accepted, Mapping) else accepted
        cues = in_order([self._sound_cue(plan) for plan in plans])
        self._project = _distinct(self._project._replace(cues=cues))

    @property
    def accepted(self) -> tuple[str, ...]:
        """The ids of the accepted cues."""
        return tuple(cue.id for cue in self._project.cues)

    def check(self, candidate: PlanLike) -> Outcome:
        """The findings that involve the candidate. A plan that is not valid is a finding too."""
        return self._judge(self._cue(candidate))

    def offer(self, candidate: PlanLike) -> Outcome:
        """Check the candidate, and accept it if it passes."""
        cue = self._cue(candidate)
        if outcome := self._judge(cue):
            self._project = self._with(cue)
        return outcome

    def accept(self, plan: PlanLike) -> None:
        """Add a plan without checking it. Raises PlangateError if it is not valid, or its id is taken."""
        self._project = _distinct(self._with(self._sound_cue(plan)))

    def _judge(self, cue: Cue) -> Outcome:
        return run_rules(Evidence(self._with(cue)), strict=self._strict)

    def _with(self, cue: Cue) -> Project:
        others = [other for other in self._project.cues if other.file != cue.file or cue.path.startswith("<")]
        return self._project._replace(cues=in_order([*others, cue]), focus=frozenset([cue]))

    def _cue(self, plan: PlanLike) -> Cue:
        if not isinstance(plan, Mapping | str | os.PathLike):
            raise TypeError(
                f"a plan is a mapping with `cue_id` and notes, or a path; not {type(plan).__name__}"
            )
        if not isinstance(plan, Mapping):
            file = absolute(Path(plan))
            return load_file(file, Boundary(Path.cwd(), [file.parent.parent]))
        # JSON is YAML, so a mapping is read, and its faults are placed, just as a file's are.
        try:
            lines = [
                f"{scalar(str(key))}: {json.dumps(v, default=_plain, ensure_ascii=False)}"
                for key, v in plan.items()
            ]
        except (TypeError, ValueError, RecursionError) as error:
            raise PlangateError(f"the plan is not plain data: {error}") from None
        name = f"<{plan.get('cue_id', 'candidate')}>"
        return load_text("\n".join(lines), Path.cwd() / "candidate.yaml", Boundary(Path.cwd()), name)

    def _sound_cue(self, plan: PlanLike) -> Cue:
        cue = self._cue(plan)
        for fault in cue.faults:
            raise PlangateError(f"{cue.path}:{fault.span.line}: {fault.message}. {fault.fix}".strip())
        return cue


def _distinct(project: Project) -> Project:
    for cue, after in pairwise(project.cues):
        if cue.id == after.id:
            raise PlangateError(f"two plans have the id `{cue.id}`")
    return project


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _plain(value: Any) -> object:
    """Generators hand over numpy values, fractions and paths."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, bytes) else str(value)
