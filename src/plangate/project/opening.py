"""From the paths that a user names to a project."""

from collections.abc import Sequence
from pathlib import Path

from plangate.boundary import Boundary, repository_of
from plangate.errors import PlangateError
from plangate.files import absolute, shown
from plangate.plan.cue import Cue
from plangate.plan.load import load_files
from plangate.progress import Progress, quietly
from plangate.project.config import Config
from plangate.project.discovery import default_home, find_plans, home_of
from plangate.project.settings import find_config, load_config
from plangate.project.types import Project, in_order
from plangate.wording import listed


def config_for(paths: Sequence[Path], config_file: Path | None = None) -> Config:
    """The configuration above the paths. Lone files from elsewhere take the working folder's."""
    if config_file is not None:
        return load_config(config_file)
    here = Path.cwd()
    asked = [absolute(path) for path in paths] or [here]
    folders = {path if path.is_dir() else path.parent for path in asked}
    found = {config.file: config for config in map(find_config, sorted(folders)) if config and config.file}
    if len(found) > 1:
        files = listed([shown(file) for file in found])
        raise PlangateError(
            f"{files} each apply to some of these. Check them apart, or choose one with --config"
        )
    stray = all(not path.is_dir() and home_of(path).name.lower() != "plans" for path in asked)
    return next(iter(found.values()), None) or (find_config(here) if stray else None) or Config()


def open_project(
    paths: Sequence[Path],
    *,
    config_file: Path | None = None,
    tracked: bool = False,
    progress: Progress = quietly,
    may_be_empty: bool = False,
    caching: bool = True,
) -> Project:
    """Read the plans at `paths` and the rest of their project. With `tracked`, only those that git tracks."""
    config = config_for(paths, config_file)
    asked = [absolute(path) for path in paths] or list(config.paths or _default_paths(config))
    homes = list(config.paths) or sorted({home_of(path) for path in asked if path.exists()})
    root = config.file.parent if config.file else _root_of(homes[0] if homes else asked[0])
    boundary = Boundary(root, [] if not paths else [*asked, *(_root_of(home) for home in homes)])
    chosen = find_plans(asked, config, boundary)
    files = chosen if homes == asked else list(dict.fromkeys([*chosen, *find_plans(homes, config, boundary)]))
    stranded = len(files) == 1 and asked == files and not config.paths and homes[0].name.lower() != "plans"
    if stranded and (nearby := Path.cwd() / "plans").is_dir():
        project = open_project([*paths, nearby], config_file=config_file, tracked=tracked, progress=progress)
        return project._replace(
            focus=frozenset(cue for cue in project.cues if cue.file in files), homes=(nearby,)
        )
    if tracked:
        from plangate.project.git import Repository

        known = Repository(asked[0]).tracked()
        chosen, files = (
            [file for file in some if not known.isdisjoint((file, *file.parents))] for some in (chosen, files)
        )
    if not chosen and not may_be_empty:
        where = listed([shown(path) for path in asked])
        raise PlangateError(
            f"no plans{' that git tracks' * tracked} found in {where}. A plan is a .yaml file"
        )
    cues: list[Cue] = []
    place = "\n".join(map(str, homes)) if caching else ""
    for cue in load_files(files, boundary, place):
        progress("Reading plans", len(cues), len(files))
        cues.append(cue)
    wanted = set(chosen)
    focus = frozenset(cue for cue in cues if cue.file in wanted)
    project = Project(in_order(cues), focus, config, boundary, tuple(homes), stranded=stranded, place=place)
    usual = Path.cwd() / "plans"
    if (
        asked == chosen
        and not config.paths
        and usual.is_dir()
        and all(home.name.lower() != "plans" for home in homes)
    ):
        return project._replace(notices=("plans/ was not compared. To include it, name it too.",))
    return project


def _root_of(home: Path) -> Path:
    """Scores and lyrics usually sit beside the folder of plans."""
    return repository_of(home) or home.parent


def _default_paths(config: Config) -> list[Path]:
    home = default_home(config.file.parent if config.file else Path.cwd())
    if home is None:
        raise PlangateError(
            "there is no plans/ folder here. Name your folder, or set `paths` in plangate.toml"
        )
    return [home]
