"""The command line: one module a command, imported only when it is run, inside one error boundary."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from plangate import __version__
from plangate.cli.console import warn
from plangate.errors import PlangateError
from plangate.files import cause

COMMANDS = {
    "check": "the gate: fail where two cues share more melody than is declared",
    "compare": "show the evidence for each pair of cues, whatever the verdict",
    "explain": "print a rule's page",
    "init": "draft plans from a folder of scores or a cue sheet",
    "melody": "show the line that the gate reads from a score",
    "baseline": "accept today's findings",
    "report": "write the leitmotif map as one HTML file",
    "hooks": "list each statement of each cue's hook",
    "clear": "screen melodies, lyrics or audio against a reference catalogue",
    "listen": "audit the plans' renders",
    "calibrate": "derive thresholds from your own albums",
    "schema": "print the JSON Schema of a plan",
}
_EPILOG = "Start with `plangate check plans/`. Exit 0: no errors. Exit 1: errors. Exit 2: it could not run."


def run() -> NoReturn:
    """The process's entry point. A run is short, so it skips work that only a long-lived program needs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(1_000_000, 10, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = main()
    except Exception:
        # Python's own exit code would be 1, which says that the plans are at fault.
        import traceback

        warn(
            f"{traceback.format_exc()}plangate: this is a fault in plangate {__version__}, not in your files"
        )
        code = 2
    os._exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        warn("plangate: the machine ran out of memory")
        return 2
    except OSError as error:
        warn(f"plangate: {error.filename or 'the output'} can't be used: {cause(error)}")
        return 2
    except PlangateError as error:
        warn(f"plangate: {error}")
        return 2
    return code


def _dispatch(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="plangate", description="A linter and CI gate for a soundtrack's cue plans.", epilog=_EPILOG
    )
    parser.add_argument("--version", "-V", action="version", version=f"plangate {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    chosen = argv[0] if argv and argv[0] in COMMANDS else None
    try:
        if chosen is None:
            for name, summary in COMMANDS.items():
                commands.add_parser(name, help=summary)
            parser.parse_args(argv)
            parser.print_help(sys.stderr)
            return 2
        if chosen != "schema":
            # Deep in a chain of imports, numpy's own import crosses a block of CPython's frame stack thousands
            # of times, and each crossing maps and unmaps memory.
            importlib.import_module("numpy")
        module = importlib.import_module(f"plangate.cli.{chosen}")
        command = commands.add_parser(chosen, description=module.__doc__, allow_abbrev=False)
        module.add_arguments(command)
        arguments = command.parse_intermixed_args(argv[1:])
    except SystemExit as stop:
        return 2 if stop.code else 0
    return int(module.run(arguments))
