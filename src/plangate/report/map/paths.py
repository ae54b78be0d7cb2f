"""Paths as the page gives them: from the project's own folder, wherever the command was run."""

import os
import re
from pathlib import Path

from plangate.files import absolute, shown
from plangate.project import Project


class Paths:
    def __init__(self, project: Project) -> None:
        config = project.config
        landmark = config.file or project.baseline_file
        root = absolute(landmark).parent if landmark else Path.cwd()
        files = [config.file, config.canon_file, project.baseline_file, *config.catalogue]
        files += [cue.file for cue in project.cues]
        files += [cue.named_file(cue.plan.render) for cue in project.cues if cue.plan.render]
        self._names = {
            shown(file): Path(os.path.relpath(absolute(file), root)).as_posix() for file in files if file
        }
        moved = sorted((name for name, to in self._names.items() if name != to), key=len, reverse=True)
        # A name in backticks is quoted from a plan, and stays as it was typed.
        self._pattern = re.compile(rf"(?<![^\s(])(?:{'|'.join(map(re.escape, moved)) or '(?!)'})(?![\w-])")

    def __call__(self, text: object) -> str:
        """A location or a sentence, with the paths in it rewritten."""
        return self._pattern.sub(lambda found: self._names[found[0]], str(text))
