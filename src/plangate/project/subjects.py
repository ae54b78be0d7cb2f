"""What `clear` and `listen` are given: plans, or bare files that stand as cues of their own."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from plangate import audio
from plangate.boundary import Boundary
from plangate.errors import PlangateError
from plangate.files import absolute, shown
from plangate.melody import score
from plangate.plan.cue import Cue
from plangate.plan.load import load_file, load_plan
from plangate.plan.validate import NO_MELODY
from plangate.progress import Progress
from plangate.project.config import Config
from plangate.project.discovery import PLAN_SUFFIXES, find_plans, walk
from plangate.project.opening import config_for, open_project
from plangate.project.types import Project, in_order
from plangate.wording import listed

_LYRICS = (".txt", ".lrc")
_BARE = (*score.SUFFIXES, *_LYRICS, *audio.SUFFIXES)


def to_clear(paths: Sequence[Path], config: Config, progress: Progress) -> Project:
    """The plans and files at `paths`. A file that a plan there names is screened as that plan's."""
    asked = [absolute(path) for path in paths]
    boundary = Boundary(Path.cwd(), [*(path.parent.parent for path in asked), *config.catalogue])
    plans = [path for path in asked if path.is_dir() or path.suffix.lower() in PLAN_SUFFIXES]
    cues = [
        load_file(file, boundary)
        for file in find_plans(plans, config, boundary)
        if not _in_catalogue(file, asked, config)
    ]
    for cue in cues:
        # A plan's render is for `listen`.
        cue.plan.render = None
    named = {absolute(file) for cue in cues for file in cue.files()}
    files = [
        file
        for file in _files(asked, _BARE, boundary)
        if file not in named and not _in_catalogue(file, asked, config)
    ]
    cues += _bare_cues(files, boundary, progress)
    if not cues:
        raise PlangateError(
            f"no plans, scores, lyrics or audio found in {listed([shown(path) for path in asked])}"
        )
    others = [
        shown(file) for path in asked if path.is_dir() for file in walk(path, score.UNEXPORTED, boundary)
    ]
    notices = (
        (f"Not screened: {listed(others, most=4)}. Export such scores as MusicXML or MIDI.",)
        if others
        else ()
    )
    return Project(in_order(cues), frozenset(cues), config, boundary, notices=notices, heeds_baseline=False)


def to_hear(paths: Sequence[Path], config_file: Path | None, progress: Progress) -> Project:
    """The plans at `paths` with the rest of their project or, where there are none, the audio there."""
    asked = [absolute(path) for path in paths]
    config = config_for(paths, config_file)
    boundary = Boundary(Path.cwd(), [*asked, *config.catalogue])
    plans = [path for path in asked if path.suffix.lower() not in audio.SUFFIXES]
    if asked and not find_plans(plans, config, boundary):
        cues = list(_bare_cues(_files(asked, audio.SUFFIXES, boundary), boundary, progress))
        project = Project(in_order(cues), frozenset(cues), config, boundary, tuple(asked))
    elif plans != asked:
        raise PlangateError("name plans or audio files, not both. A plan names its audio as `render`")
    else:
        project = open_project(paths, config_file=config_file, progress=progress)
    for cue in project.cues:
        if cue.plan.render:
            cue.faults = [fault for fault in cue.faults if fault.message != NO_MELODY]
    if not any(cue.plan.render or cue.faults for cue in project.cues):
        raise PlangateError(
            "there is nothing to listen to. Give a plan a `render`, or name a folder of audio"
        )
    if not any(cue.text for cue in project.cues) and len(project.cues) == 1 and not config.catalogue:
        raise PlangateError(f"{project.cues[0].path} was compared with nothing. Name its folder, or its plan")
    return project


def _in_catalogue(file: Path, asked: Sequence[Path], config: Config) -> bool:
    """A folder that holds the catalogue is screened without it."""
    return any(
        file.is_relative_to(root) and not any(path.is_relative_to(root) for path in asked)
        for root in config.catalogue
    )


def _files(paths: Sequence[Path], suffixes: tuple[str, ...], boundary: Boundary) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += walk(path, suffixes, boundary)
        elif not os.path.lexists(path):
            raise PlangateError(f"{shown(path)} does not exist")
        elif path.suffix.lower() in suffixes:
            found.append(path)
        elif path.suffix.lower() not in PLAN_SUFFIXES:
            raise PlangateError(
                f"{shown(path)} is not a plan, nor a file that ends in {listed(suffixes, 'or', most=20)}"
            )
    return list(dict.fromkeys(found))


def _bare_cues(files: Sequence[Path], boundary: Boundary, progress: Progress) -> Iterator[Cue]:
    stems = Counter(file.stem for file in files)
    for done, file in enumerate(files):
        progress("Reading files", done, len(files))
        name = (file.stem if stems[file.stem] == 1 else shown(file)).encode(errors="replace").decode()
        suffix = file.suffix.lower()
        if suffix not in score.SUFFIXES:
            yield load_plan(
                {"cue_id": name, "lyrics" if suffix in _LYRICS else "render": file.name}, file, boundary
            )
            continue
        for tune in _tunes(file, boundary):
            melody = {"score": file.name, "tune": tune}
            yield load_plan({"cue_id": name + f"#{tune}" * bool(tune), "melody": melody}, file, boundary)


def _tunes(file: Path, boundary: Boundary) -> list[int | None]:
    try:
        boundary.require(file, text=False)
    except PlangateError:
        return [None]
    return (
        [tune.number or None for tune in score.read_tunes(file)] if file.suffix.lower() == ".abc" else [None]
    )
