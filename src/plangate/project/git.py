"""What git knows of a project's files."""

import os
import subprocess
from pathlib import Path

from plangate.boundary import repository_of
from plangate.errors import PlangateError
from plangate.files import cause, shown


class Repository:
    def __init__(self, inside: Path) -> None:
        root = repository_of(inside)
        if root is None:
            raise PlangateError(f"{shown(inside)} is not in a git repository")
        self.root = root

    def tracked(self) -> set[Path]:
        return self._paths("ls-files", "-z", "--cached", "--recurse-submodules")

    def staged(self) -> set[Path]:
        return self._paths("diff", "-z", "--cached", "--name-only", "--no-renames")

    def fork_point(self, ref: str) -> str:
        """The commit where this branch left `ref`, or `ref` itself where a shallow clone hides that."""
        commit = self._git(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", may_fail=True
        )
        if not commit:
            raise PlangateError(f"git knows no commit `{ref}`. In a shallow clone, fetch it first")
        known = commit.decode().strip()
        return self._git("merge-base", known, "HEAD", may_fail=True).decode().strip() or known

    def changed_since(self, commit: str) -> set[Path]:
        """Every file that is added, edited or deleted since then, committed or not."""
        return self._paths("diff", "-z", "--name-only", "--no-renames", commit, "--") | self.untracked()

    def untracked(self) -> set[Path]:
        """The files that git neither tracks nor ignores."""
        return self._paths("ls-files", "-z", "--others", "--exclude-standard")

    def text_at(self, commit: str, file: Path) -> str:
        name = f"{commit}:{file.relative_to(self.root).as_posix()}"
        return self._git("cat-file", "blob", name, may_fail=True).decode("utf-8-sig", "replace")

    def _paths(self, *arguments: str) -> set[Path]:
        return {self.root / os.fsdecode(name) for name in self._git(*arguments).split(b"\0") if name}

    def _git(self, *arguments: str, may_fail: bool = False) -> bytes:
        try:
            done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, check=False)
        except OSError as error:
            raise PlangateError(f"git can't be run: {cause(error)}") from None
        if done.returncode and not may_fail:
            raise PlangateError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
        return b"" if done.returncode else done.stdout
