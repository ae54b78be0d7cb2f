"""Checking again on each save. Polling works on every system, and on the network drives that studios use."""

import contextlib
import gc
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from plangate.cli.console import warn
from plangate.errors import PlangateError
from plangate.files import absolute
from plangate.project.discovery import find_plans
from plangate.project.types import Project

_POLL_SECONDS = 0.25
_CONFIGURATIONS = ("plangate.toml", "pyproject.toml")


def watch(check: Callable[[], Project], paths: Sequence[Path]) -> NoReturn:
    """The first run may stop as any run does. After it, a fault is shown and watching goes on."""
    started = time.time_ns()
    project = check()
    while True:
        sys.stdout.flush()
        warn("Watching for changes. Ctrl-C stops.")
        gc.collect()
        before = _state(project, paths)
        # A file that was saved during the check may have been read before the save.
        if not any(started <= saved <= time.time_ns() for saved, _ in before.values()):
            while _state(project, paths) == before:
                time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS / 2)
        if sys.stdout.isatty():
            sys.stdout.write("\x1b[2J\x1b[H")
        started = time.time_ns()
        try:
            project = check()
        except PlangateError as error:
            warn(f"plangate: {error}")


def _state(project: Project, paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    config = project.config
    files = [config.file, config.canon_file, project.baseline_file]
    files += [file for cue in project.cues for file in cue.files()]
    files += [
        folder / name for home in project.homes for folder in (home, home.parent) for name in _CONFIGURATIONS
    ]
    for home in {*project.homes, *map(absolute, paths)}:
        with contextlib.suppress(PlangateError):
            files += find_plans([home], config, project.boundary)
    state = {}
    for file in filter(None, files):
        with contextlib.suppress(OSError):
            status = file.stat()
            state[file] = status.st_mtime_ns, status.st_size
    return state
