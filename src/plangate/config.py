"""A project's configuration, found upward as `plangate.toml` or `[tool.plangate]` in `pyproject.toml`."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from plangate.boundary import Boundary, repository_of
from plangate.errors import PlangateError, UnreadableError
from plangate.files import MIB, absolute, read_text, shown
from plangate.match.constants import DEFAULT, Thresholds

Level = Literal["error", "warning", "off"]


class Config(NamedTuple):
    file: Path | None = None
    paths: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    levels: Mapping[str, Level] = MappingProxyType({})
    strict: bool = False
    canon: tuple[str, ...] | None = None
    """The story's nodes, in story order."""
    canon_file: Path | None = None
    baseline: Path | None = None
    catalogue: tuple[Path, ...] = ()
    paraphrases: bool = False
    thresholds: Thresholds = DEFAULT


def find_config(start: Path) -> Config | None:
    """The nearest configuration at or above `start`, within its repository."""
    for folder in (start, *start.parents):
        for file in (folder / "plangate.toml", folder / "pyproject.toml"):
            if file.is_file() and (config := _read(file, required=file.name == "plangate.toml")):
                return config
        if (folder / ".git").exists():
            break
    return None


def load_config(file: Path) -> Config:
    config = _read(file, required=file.name != "pyproject.toml")
    if config is None:
        raise PlangateError(f"{shown(file)} has no [tool.plangate] table")
    return config


def _read(file: Path, *, required: bool) -> Config | None:
    try:
        if file.is_symlink() and repository_of(absolute(file).parent):
            Boundary(absolute(file).parent).require(file, text=True)
        text = read_text(file, MIB)
    except UnreadableError as error:
        raise PlangateError(f"{shown(file)} can't be read: {error}") from None
    if not required and "plangate" not in text:
        return None
    from plangate.settings import parse_config

    return parse_config("\n".join(text.splitlines()).replace("\xa0", " "), file)
