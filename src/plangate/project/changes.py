"""A project as git sees it: what is staged, and what has changed since a commit."""

import os
from pathlib import Path

from plangate.files import absolute, shown
from plangate.licence import names_of
from plangate.plan.document import normalised
from plangate.plan.load import blame
from plangate.plan.validate import validate
from plangate.project.discovery import PLAN_SUFFIXES
from plangate.project.git import Repository
from plangate.project.types import Project


def since(project: Project, ref: str, *, narrow: bool = True) -> Project:
    """Mark the cues whose plan, score, lyrics or render has changed and, with `narrow`, report only on those."""
    repository = Repository(project.homes[0])
    commit = repository.fork_point(ref)
    changed = repository.changed_since(commit)
    real = {path.resolve() for path in changed if not path.is_symlink()} | changed
    recent = frozenset(cue for cue in project.cues if any(_is_among(file, real) for file in cue.files()))
    config = project.config
    # These bear on every plan.
    shared = {config.file, config.canon_file, project.baseline_file, *config.catalogue}
    if not narrow or any(
        path.name == "plangate.toml" or not shared.isdisjoint((path, *path.parents)) for path in changed
    ):
        return project._replace(recent=recent)
    touched = {name for cue in recent for name in names_of(cue.plan)}
    for path in changed:
        if path.name.lower().endswith(PLAN_SUFFIXES) and any(
            path.is_relative_to(home) for home in project.homes
        ):
            touched.update(
                names_of(validate(normalised(repository.text_at(commit, path)), path.stem or "?").plan)
            )
    return project._replace(focus=project.focus & recent, recent=recent, touched=frozenset(touched))


def as_staged(project: Project) -> Project:
    """The project as a commit will hold it: what is staged is recent, and what is untracked is not there."""
    repository = Repository(project.homes[0])
    staged, untracked = repository.staged(), repository.untracked()
    for cue in project.cues:
        named = {("melody", "score"): cue.plan.melody and cue.plan.melody.score, ("lyrics",): cue.plan.lyrics}
        for keys, name in named.items():
            if name and absolute(cue.named_file(name)) in untracked:
                blame(cue, keys, f"git doesn't track `{name}`, so a checkout won't have it; `git add` it")
    if (file := project.baseline_file) and file in untracked:
        notice = f"{shown(file)} was not used, because git doesn't track it. `git add` it."
        project = project._replace(heeds_baseline=False, notices=(*project.notices, notice))
    recent = (cue for cue in project.cues if not staged.isdisjoint(map(absolute, cue.files())))
    return project._replace(recent=frozenset(recent))


def _is_among(file: Path, changed: set[Path]) -> bool:
    """A changed submodule or link is listed as one path, which stands for all that is below it."""
    return any(not changed.isdisjoint((path, *path.parents)) for path in (file, Path(os.path.realpath(file))))
