"""Which files a project may make plangate read.

Whoever writes a pull request writes its plans, links and configuration, and CI prints what plangate finds.
So only the command line and the environment, which CI's owner controls, can reach past the repository.
"""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from plangate.errors import UnreadableError

ALLOW = "PLANGATE_ALLOW"


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def _are_nested(a: Path, b: Path) -> bool:
    return a.is_relative_to(b) or b.is_relative_to(a)


class Boundary:
    """Text, which findings quote, must lie in the project. In CI, so must scores and audio."""

    def __init__(self, root: Path, trusted: Iterable[Path] = ()) -> None:
        repository = repository_of(root)
        self._in_ci = repository is not None and os.environ.get("CI", "false").lower() not in (
            "",
            "0",
            "false",
        )
        self._name = "repository" if repository else "project"
        allowed = filter(None, os.environ.get(ALLOW, "").split(os.pathsep))
        # A path inside the repository earns no trust by being named: it may be a link that leads out.
        # Nor does a folder above it, which holds the runner's own files.
        outside = [path for path in trusted if not (repository and _are_nested(path, repository))]
        self._roots = tuple(
            os.path.realpath(path).rstrip(os.sep) + os.sep
            for path in (repository or root, *outside, *map(Path, allowed))
        )
        self._real_folder = functools.cache(os.path.realpath)

    def _real(self, path: Path) -> str:
        """Thousands of plans share a few folders, which are each resolved once."""
        folder, name = os.path.split(path)
        if name == ".." or os.path.islink(path):  # noqa: PTH114
            return os.path.realpath(path)
        return str(self._real_folder(folder)).rstrip(os.sep) + os.sep + name

    def require(self, path: Path, *, text: bool) -> None:
        if "\0" in str(path):
            raise UnreadableError("there is no such file")
        if not text and not self._in_ci:
            return
        real = self._real(path) + os.sep
        if f"{os.sep}.git{os.sep}" in real or not real.startswith(self._roots):
            raise UnreadableError(
                f"it lies outside the {self._name}; move it inside, or name its folder in the {ALLOW} "
                "environment variable"
            )
