"""Paths as the page gives them: from the project's own folder, wherever the command was run."""

import os
import re
from pathlib import Path

from plangate.files import absolute, shown
from plangate.project.types import Project


class Paths:
    def __init__(self, project: Project) -> None:
        config = project.config
        landmark = config.file or project.baseline_file
        root = absolute(landmark).parent if landmark else Path.cwd()
        files = [config.file, config.canon_file, project.baseline_file, *config.catalogue]
        for cue in project.cues:
            files += [
                cue.file,
                *(cue.named_file(name) for name in (cue.plan.lyrics, cue.plan.render) if name),
            ]
        self._names: dict[str, str] = {}
        for file in filter(None, files):
            # A folder counts only as the start of a path: alone, its name may be an ordinary word.
            end = "/" * (file in config.catalogue and file.is_dir())
            self._names[shown(file) + end] = Path(os.path.relpath(absolute(file), root)).as_posix() + end
        moved = sorted((name for name, to in self._names.items() if name != to), key=len, reverse=True)
        # A name in backticks is quoted from a plan, and stays as it was typed.
        names = "|".join(map(re.escape, moved)) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\s(])(?:{names})(?:(?<=/)|(?![\w-]))")

    def __call__(self, text: object) -> str:
        """A location or a sentence, with the paths in it rewritten."""
        return self._pattern.sub(lambda found: self._names[found[0]], str(text))
