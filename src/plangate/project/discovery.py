"""Finding files: the plans under some paths, and the project that they belong to."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from operator import attrgetter
from pathlib import Path

from plangate.boundary import Boundary, repository_of
from plangate.errors import PlangateError, UnreadableError
from plangate.files import MIB, cause, read_bytes, shown
from plangate.project.config import Config
from plangate.wording import listed

# Notepad and TextEdit add `.txt`, and then hide it.
PLAN_SUFFIXES = (".yaml", ".yml", ".json", ".yaml.txt", ".yml.txt")
BASELINE_NAME = "plangate-baseline.json"

_NOT_SEARCHED = ("node_modules", "site-packages", "__pycache__", "__MACOSX")
_SIGN_OF_A_PLAN = re.compile(rb'"(cue_?id|head_?cell|hook|melody)"\s*:', re.IGNORECASE)


def walk(
    top: Path, suffixes: Collection[str], boundary: Boundary | None = None, *, text: bool = True
) -> Iterator[Path]:
    """The files below a folder with one of these endings, in a fixed order. Hidden names are passed over."""
    endings = tuple(suffixes)
    return (Path(file) for file in entries(top, boundary, text=text) if file.name.lower().endswith(endings))


def entries(top: Path, boundary: Boundary | None, *, text: bool) -> Iterator[os.DirEntry[str]]:
    """Every file that `walk` looks at. Making a Path of each would be most of the time for a large catalogue."""
    seen, waiting = set(), [top]
    while waiting:
        folder = waiting.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            if boundary is not None:
                boundary.require(folder, text=text)
            with os.scandir(folder) as listing:
                found = sorted(listing, key=attrgetter("name"))
        except (OSError, UnreadableError) as error:
            why = cause(error) if isinstance(error, OSError) else error
            raise PlangateError(f"the folder {shown(folder)} can't be read: {why}") from None
        inner = []
        for entry in found:
            if entry.name[0] == ".":
                continue
            # A link that leads nowhere counts as a file, so that whoever reads it can say so.
            if not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()):  # noqa: PTH112
                yield entry
            elif entry.name not in _NOT_SEARCHED:
                inner.append(Path(entry))
        waiting += reversed(inner)


def find_plans(paths: Sequence[Path], config: Config, boundary: Boundary) -> list[Path]:
    """Each plan once. A file that is named outright is taken whatever its ending and the excludes."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += (file for file in walk(path, PLAN_SUFFIXES, boundary) if is_plan(file, config))
        elif os.path.lexists(path):
            found.append(path)
        else:
            raise PlangateError(f"{shown(path)} does not exist")
    return list(dict.fromkeys(found))


def is_plan(file: Path, config: Config) -> bool:
    if file in (config.canon_file, config.baseline) or _is_excluded(file, config):
        return False
    name = file.name.lower()
    if not name.endswith(".json"):
        return True
    if name.endswith("schema.json") or name == BASELINE_NAME:
        return False
    # Pipelines keep all sorts in JSON, so it is a plan only if it looks like one, or can't be looked at.
    try:
        return bool(_SIGN_OF_A_PLAN.search(read_bytes(file, 64 * MIB).replace(b"\0", b"")))
    except UnreadableError:
        return True


def home_of(path: Path) -> Path:
    """The folder whose plans a path is compared with: the enclosing `plans/`, else its own."""
    folder = path if path.is_dir() else path.parent
    for above in (folder, *folder.parents):
        if above.name.lower() == "plans":
            return above
        if (above / ".git").exists():
            break
    return folder


def default_home(here: Path) -> Path | None:
    """The `plans/` that is meant when no path is given: here, above in the repository, or the one below."""
    top = repository_of(here)
    for folder in (here, *(above for above in here.parents if top and above.is_relative_to(top))):
        if folder.name.lower() == "plans":
            return folder
        if (folder / "plans").is_dir():
            return folder / "plans"
    if top is None:
        return None
    homes = sorted(
        {home for file in walk(here, (".yaml", ".yml")) if (home := home_of(file)).name.lower() == "plans"}
    )
    if len(homes) > 1:
        choices = listed([shown(home) for home in homes])
        raise PlangateError(f"there are plans in {choices}. Name the folder, or set `paths` in plangate.toml")
    return homes[0] if homes else None


def _is_excluded(file: Path, config: Config) -> bool:
    """A pattern matches any run of the path's parts, as `drafts`, `*.tmp.yaml` and `plans/old/*` do."""
    if not config.exclude or config.file is None:
        return False
    inside = file.is_relative_to(config.file.parent)
    path = "/" + (file.relative_to(config.file.parent) if inside else file).as_posix()
    patterns = [
        text.replace("\\", "/").replace("**/", "").removeprefix("./").strip("/") for text in config.exclude
    ]
    return any(fnmatchcase(path, f"*/{text}") or fnmatchcase(path, f"*/{text}/*") for text in patterns)
