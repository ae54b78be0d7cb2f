"""Writing to the terminal. rich is imported only where there is colour or a progress bar to draw."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator

from plangate.inert import as_json, inert

_SECONDS_BEFORE_PROGRESS = 0.7


def say(text: str) -> None:
    sys.stdout.write(inert(text) + "\n")


def warn(text: str) -> None:
    with contextlib.suppress(OSError):
        print(inert(text), file=sys.stderr, flush=True)


def emit_json(data: object) -> None:
    sys.stdout.write(as_json(data))


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def paint(pieces: Iterable[tuple[str, str]]) -> None:
    """Write (text, style) pieces, which are already inert, in colour."""
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = Segments(Segment(text, Style.parse(style) if style else None) for text, style in pieces)
    console = Console(force_terminal=True, soft_wrap=True)
    with console.capture() as captured:
        console.print(segments, end="")
    sys.stdout.write(captured.get())


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """A function to tell what is being done. It is drawn once a run at a terminal has proved long."""
    state = ("Working", 0, 0)
    finished = threading.Event()

    def tell(doing: str, done: int, total: int) -> None:
        nonlocal state
        state = doing, done, total

    def draw() -> None:
        if finished.wait(_SECONDS_BEFORE_PROGRESS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=None)
            while not finished.is_set():
                doing, done, total = state
                bar.tasks[0].total = total or None
                bar.update(
                    task, description=inert(doing) + f" {done:,}/{total:,}" * bool(total), completed=done
                )
                finished.wait(0.1)

    drawing = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawing.start()
    try:
        yield tell
    finally:
        finished.set()
        if drawing.is_alive():
            drawing.join()
