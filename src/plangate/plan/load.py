"""Plan files, and the scores that they name, to cues."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from plangate.boundary import Boundary
from plangate.errors import UnreadableError
from plangate.files import MIB, read_text, require_file, shown
from plangate.melody import Melody
from plangate.melody.notes import typed_melody
from plangate.plan import kept
from plangate.plan.cue import Cue
from plangate.plan.document import Fault, normalised
from plangate.plan.schema import Plan, plan_from
from plangate.plan.validate import Validated, unreadable, validate
from plangate.source import Span

LARGEST_PLAN = 4 * MIB


def load_files(files: Sequence[Path], boundary: Boundary, project: str = "") -> Iterator[Cue]:
    """`project` names the place to keep a large project's plans under."""
    if not project or len(files) < kept.FEWEST_WORTH_KEEPING:
        yield from (load_file(file, boundary) for file in files)
        return
    plans = kept.KeptPlans(project)
    yield from (load_file(file, boundary, plans.validate) for file in files)
    plans.save()


def load_file(file: Path, boundary: Boundary, reader: Callable[[str, str], Validated] = validate) -> Cue:
    try:
        boundary.require(file, text=True)
        text = normalised(read_text(file, LARGEST_PLAN))
    except UnreadableError as error:
        span = Span(error.line, 1, error.line, 1)
        read = unreadable(Fault(span, f"the plan can't be read: {error}"), _stand_in_id(file))
        return Cue(read, typed_lines(read.plan), shown(file), file, "")
    return _load(reader(text, _stand_in_id(file)), text, file, boundary, shown(file))


def load_text(text: str, file: Path, boundary: Boundary, path: str) -> Cue:
    """`file` need not exist: the files that the plan names are found beside it."""
    text = normalised(text)
    return _load(validate(text, _stand_in_id(file)), text, file, boundary, path)


def load_plan(keys: dict[str, object], file: Path, boundary: Boundary) -> Cue:
    """A file that has no plan, as the cue of one that names it."""
    return _load(Validated(plan_from(keys)), "", file, boundary, shown(file))


def _load(read: Validated, text: str, file: Path, boundary: Boundary, path: str) -> Cue:
    cue = Cue(read, typed_lines(read.plan), path, file, text)
    _read_score(cue, boundary)
    if cue.plan.lyrics:
        try:
            boundary.require(cue.named_file(cue.plan.lyrics), text=True)
            require_file(cue.named_file(cue.plan.lyrics), LARGEST_PLAN)
        except UnreadableError as error:
            blame(cue, ("lyrics",), f"the lyrics `{cue.plan.lyrics}` can't be read: {error}")
    return cue


def typed_lines(plan: Plan) -> tuple[Melody, Melody]:
    hook, melody = plan.hook, plan.melody
    return (
        typed_melody(hook.head_cell, hook.durations or ()) if hook and hook.head_cell else Melody(()),
        typed_melody(melody.notes, melody.durations or ()) if melody and melody.notes else Melody(()),
    )


def blame(cue: Cue, keys: tuple[str, ...], message: str) -> None:
    """Record that a file which the plan names can't be read, at the line that names it."""
    fix = "The path is relative to the plan." if message.endswith("no such file") else ""
    cue.faults.append(Fault(cue.locate(*keys).span, message, fix))
    cue.broken.add(keys)


def _read_score(cue: Cue, boundary: Boundary) -> None:
    melody = cue.plan.melody
    if melody is None or melody.score is None or melody.notes:
        return
    from plangate.melody.score import read_score

    file = cue.named_file(melody.score)
    try:
        boundary.require(file, text=False)
        score = read_score(file, part=melody.part, bars=melody.bars, tune=melody.tune)
    except UnreadableError as error:
        key = error.key if error.key and getattr(melody, error.key) is not None else "score"
        blame(cue, ("melody", key), f"the score `{melody.score}` can't be read: {error}")
        cue.broken.add(("melody", "score"))
    else:
        cue.lines, cue.tempo = (cue.head_cell, score.melody, *score.parts), score.tempo


def _stand_in_id(file: Path) -> str:
    return file.stem.encode(errors="replace").decode().strip() or "?"
