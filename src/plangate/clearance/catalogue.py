"""The user's reference catalogue: its files, their names, and which of them a plan has cleared."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from plangate.boundary import Boundary
from plangate.errors import PlangateError, UnreadableError
from plangate.files import absolute, shown
from plangate.plan.cue import Cue
from plangate.project.discovery import entries


class Source(NamedTuple):
    """One reference. `tune` is its number in an ABC book that holds several: "1.2" for a second X:1."""

    file: Path
    tune: int | str | None = None
    title: str = ""


class Unread(NamedTuple):
    """A reference that was not searched."""

    source: Source
    cause: str
    line: int = 1


class Catalogue:
    def __init__(self, roots: Sequence[Path], boundary: Boundary) -> None:
        self.roots, self.boundary = tuple(roots), boundary
        self.unread: list[Unread] = []
        self.searched: dict[str, int] = {}
        """How many references each search has read, by their kind."""

    def files(self, suffixes: Collection[str]) -> list[Path]:
        """The files with these endings that may be read, in a fixed order."""
        return [Path(path) for path in self.paths(suffixes)]

    def paths(self, suffixes: Collection[str]) -> list[str]:
        """The same as text, which is far quicker to make."""
        endings = tuple(suffixes)
        return [
            path
            for path, unchecked in self._files.items()
            if path.lower().endswith(endings) and (not unchecked or self._allows(Path(path)))
        ]

    def name(self, source: Source) -> str:
        """What a plan and a baseline call it: its path within the catalogue, as in `folk/airs.abc#12`."""
        root = next(root for root in self.roots if source.file.is_relative_to(root))
        name = source.file.relative_to(root.parent if root == source.file or len(self.roots) > 1 else root)
        return name.as_posix() + ("" if source.tune is None else f"#{source.tune}")

    def is_cleared(self, cue: Cue, source: Source) -> bool:
        """Whether the plan names it: by its name, by a path, or by a file name that no other has."""
        uses = (use for at, use in enumerate(cue.plan.cleared_uses) if cue.is_sound("cleared_uses", at))
        for use in uses:
            typed = use.source.replace("\\", "/").removesuffix(f"#{source.tune}")
            if (
                typed == self.name(Source(source.file))
                or (typed == source.file.name and self._namesakes[typed] == 1)
                or any(absolute(base / typed) == source.file for base in self._bases(cue))
            ):
                return True
        return False

    def _bases(self, cue: Cue) -> list[Path]:
        return [cue.file.parent, *self.roots, *(root.parent for root in self.roots)]

    def _allows(self, file: Path) -> bool:
        try:
            self.boundary.require(file, text=False)
        except UnreadableError as error:
            self.unread.append(Unread(Source(file), str(error)))
            return False
        return True

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(path.rpartition(os.sep)[2] for path in self._files)

    @cached_property
    def _files(self) -> dict[str, bool]:
        """Each file, and whether it could lie outside the boundary: the walk has checked the folders."""
        found: dict[str, bool] = {}
        for root in self.roots:
            if not root.exists():
                raise PlangateError(f"the catalogue {shown(root)} does not exist")
            if root.is_dir():
                found |= {file.path: file.is_symlink() for file in entries(root, self.boundary, text=False)}
            else:
                found[str(root)] = True
        return found
