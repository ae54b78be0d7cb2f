"""A project's configuration."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from plangate.match.constants import DEFAULT, Thresholds

Level = Literal["error", "warning", "off"]


class Config(NamedTuple):
    file: Path | None = None
    paths: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    levels: Mapping[str, Level] = MappingProxyType({})
    level_places: Mapping[str, str] = MappingProxyType({})
    """The file and line that set each rule's level."""
    strict: bool = False
    canon: tuple[str, ...] | None = None
    """The story's nodes, in story order."""
    canon_file: Path | None = None
    baseline: Path | None = None
    catalogue: tuple[Path, ...] = ()
    paraphrases: bool = False
    thresholds: Thresholds = DEFAULT
