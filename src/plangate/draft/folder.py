"""The folder that plans are drafted into. It never changes a file that is there."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from plangate.draft.head import propose
from plangate.draft.names import file_stem, folded
from plangate.draft.text import SCHEMA_NAME, head_cell, plan_text
from plangate.draft.types import Draft, Problem
from plangate.errors import UnreadableError
from plangate.files import absolute, read_text, require_file, shown, write_atomically
from plangate.melody import Melody
from plangate.melody.score import read_score
from plangate.plan.load import LARGEST_PLAN, typed_lines
from plangate.plan.schema import Plan, json_schema
from plangate.plan.validate import NO_MELODY, validate
from plangate.project.discovery import PLAN_SUFFIXES, walk

_NO_HOOK = "No head cell is proposed: the melody is too short, or all stock figures. Add one under `hook`."


class Placed(NamedTuple):
    file: Path
    new: bool
    unlinked: str = ""
    """The score that an existing plan is named after, but doesn't read."""


class _Known(NamedTuple):
    file: Path
    has_id: bool = True
    has_score: bool = True


class PlanFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._by_id: dict[str, _Known] = {}
        self._by_stem: dict[str, _Known] = {}
        self._by_score: dict[tuple[str, int | None], Path] = {}
        for file in walk(folder, PLAN_SUFFIXES) if folder.is_dir() else ():
            if file.name != SCHEMA_NAME:
                self._learn(file)

    def add(self, draft: Draft) -> Placed | Problem:
        if there := self._plan_of(draft):
            return there
        cue_id = next(name for name in _variants(draft.cue_id) if folded(name) not in self._by_id)
        stem = next(name for name in _variants(file_stem(cue_id)) if folded(name) not in self._by_stem)
        try:
            text = self._text(draft, cue_id)
        except ValueError as error:
            return Problem(draft.origin, str(error))
        file = self.folder / f"{stem}.yaml"
        try:
            write_atomically(file, text.encode(), overwrite=False)
        except FileExistsError:
            return Placed(file, new=False)
        self._by_id[folded(cue_id)] = self._by_stem[folded(stem)] = _Known(file)
        return Placed(file, new=True)

    def add_schema(self) -> None:
        """Beside the plans, so that an editor finds it with no network."""
        with contextlib.suppress(FileExistsError):
            write_atomically(self.folder / SCHEMA_NAME, json_schema().encode(), overwrite=False)

    def _learn(self, file: Path) -> None:
        try:
            text = read_text(file, LARGEST_PLAN)
        except UnreadableError:
            text = ""
        read = validate(text, "?")
        melody, has_score = read.plan.melody, False
        if melody and melody.score and (has_score := os.path.isfile(file.parent / melody.score)):  # noqa: PTH113
            self._by_score[os.path.realpath(file.parent / melody.score), melody.tune] = file
        if read.named:
            self._by_id[folded(read.plan.cue_id)] = _Known(file, read.named, has_score)
        if file.parent == self.folder:
            self._by_stem[folded(file.stem)] = _Known(file, read.named, has_score)

    def _plan_of(self, draft: Draft) -> Placed | None:
        """The plan that this cue has already, however its owner has renamed or edited it."""
        by_id, by_stem = (
            self._by_id.get(folded(draft.cue_id)),
            self._by_stem.get(folded(file_stem(draft.cue_id))),
        )
        if draft.chosen_id or draft.score is None:
            known = by_id or (by_stem if by_stem and not by_stem.has_id else None)
            return Placed(known.file, new=False) if known else None
        tune = int(draft.fields["tune"]) if "tune" in draft.fields else None
        if file := self._by_score.get((os.path.realpath(draft.score), tune)):
            return Placed(file, new=False)
        namesakes = (known for known in (by_id, by_stem) if known and not known.has_score)
        return next((Placed(known.file, new=False, unlinked=draft.origin) for known in namesakes), None)

    def _text(self, draft: Draft, cue_id: str) -> str:
        fields = dict(draft.fields) | ({"score": str(draft.score)} if draft.score else {})
        fields |= {
            key: self._relative(Path(fields[key])) for key in fields.keys() & {"score", "lyrics", "render"}
        }
        plan = _sound_plan(cue_id, fields)
        melody, comment = draft.melody or _melody(draft, plan), ""
        if "lyrics" in fields:
            try:
                require_file(Path(draft.fields["lyrics"]), LARGEST_PLAN)
            except UnreadableError as error:
                raise ValueError(
                    f"the lyrics {shown(Path(draft.fields['lyrics']))} can't be read: {error}"
                ) from None
        if "head_cell" not in fields and melody.pitches:
            notes = propose(melody)
            cell, comment = head_cell(melody, notes) if notes else ({}, _NO_HOOK)
            fields |= cell
        return plan_text(cue_id, fields, draft.remarks, comment)

    def _relative(self, file: Path) -> str:
        if any(c in "\\\n\0" or "\ud800" <= c <= "\udfff" for c in file.as_posix()):
            raise ValueError(
                "a plan can't name a file with a backslash, a line break or bytes that aren't text. Rename it"
            )
        if absolute(file).drive != absolute(self.folder).drive:
            return absolute(file).as_posix()
        path = os.path.relpath(file, self.folder)
        # Out of a linked folder, `..` leads to the target's parent.
        if os.path.realpath(self.folder / path) != os.path.realpath(file):
            path = os.path.relpath(os.path.realpath(file), os.path.realpath(self.folder))
        return ("./" if path[0].isspace() else "") + Path(path).as_posix()


def _variants(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}_{number}" for number in count(2))


def _sound_plan(cue_id: str, fields: Mapping[str, str]) -> Plan:
    """What the gate would refuse is refused now, in the gate's own words."""
    read = validate(plan_text(cue_id, fields, ()), cue_id)
    for fault in read.faults:
        if fault.message == NO_MELODY:
            raise ValueError(
                f"`{cue_id}` has no melody. Fill in a `head_cell` or a `score` column, or put no under `melodic`"
            )
        raise ValueError(f"{fault.message}. {fault.fix}".rstrip(". "))
    return read.plan


def _melody(draft: Draft, plan: Plan) -> Melody:
    if draft.score is None or plan.melody is None:
        return typed_lines(plan)[1]
    try:
        return read_score(
            draft.score, part=plan.melody.part, bars=plan.melody.bars, tune=plan.melody.tune
        ).melody
    except UnreadableError as error:
        raise ValueError(f"the score {shown(draft.score)} can't be read: {error}") from None
