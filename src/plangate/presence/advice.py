"""What a cue could do better with its hook: state it, bring it back, or change it.

A cue's weakness depends on its own notes alone, so a large project keeps them between runs. What excuses one
depends on its plan and its partners, and is asked afresh.
"""

import hashlib
import json
import marshal
from typing import Literal, NamedTuple

from plangate import cache
from plangate.match.constants import FEWEST_SHARED_NOTES
from plangate.match.distinct import spelled
from plangate.match.types import MELODY
from plangate.plan.cue import Cue
from plangate.presence.excuses import Excuses, is_looped
from plangate.presence.kinds import manner_of
from plangate.presence.written import Stated, can_be_searched, stated_in
from plangate.progress import Progress
from plangate.project.types import Project
from plangate.source import Location

Kind = Literal["absent", "once", "pasted"]

_NOTES_WORTH_KEEPING = 4_000


class Weakness(NamedTuple):
    kind: Kind
    statements: int = 0
    line: int = MELODY
    first: int = 0
    last: int = 0
    """The first statement's line, and its first and last notes."""

    def location(self, cue: Cue) -> Location:
        return cue.locate_notes(self.line, range(self.first, self.last + 1))


def weaknesses(project: Project, excuses: Excuses, progress: Progress) -> dict[Cue, Weakness]:
    """The focused cues that have a weakness and no excuse."""
    return {
        cue: weakness
        for cue, weakness in _recalled(project, progress).items()
        if weakness and not excuses.cover(cue, stated=weakness.kind != "absent")
    }


def _recalled(project: Project, progress: Progress) -> dict[Cue, Weakness | None]:
    cues = [cue for cue in project.focused if can_be_searched(cue) and _is_whole(cue)]
    large = sum(len(line.pitches) for cue in cues for line in cue.lines) > _NOTES_WORTH_KEEPING
    if not (large and project.place):
        return {stated.cue: _weakness(stated) for stated in stated_in(cues)}
    key = cache.key("presence", cache.key("match"), project.place)
    kept = json.loads(cache.load(key) or "{}")
    digests = {cue: _digest(cue) for cue in cues}
    if new := [cue for cue in cues if kept.get(cue.path, [""])[0] != digests[cue]]:
        progress("Finding each hook's statements", 0, 0)
        kept |= {stated.cue.path: (digests[stated.cue], _weakness(stated)) for stated in stated_in(new)}
        present = {cue.path: kept[cue.path] for cue in project.cues if cue.path in kept}
        cache.store(key, json.dumps(present, separators=(",", ":")).encode())
    return {cue: (row := kept[cue.path][1]) and Weakness(*row) for cue in cues}


def _is_whole(cue: Cue) -> bool:
    """With only some bars, or a fault in the notes, what is missing may lie in what was left out."""
    return not (cue.plan.melody and cue.plan.melody.bars) and cue.is_sound("hook") and cue.is_sound("melody")


def _digest(cue: Cue) -> str:
    """Typed notes are all in the plan's text, which is quicker to digest than they are."""
    typed = cue.text and not cue.melody.bars
    lines = [line[:5] for line in cue.lines[: 2 if cue.lines[2:] == (cue.melody,) else None]]
    content = cue.text.encode(errors="surrogatepass") if typed else marshal.dumps(lines, 2)
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def _weakness(stated: Stated) -> Weakness | None:
    hook, *others = (line.pitches for line in stated.lines)
    # Where the hook's bare intervals may be luck, the search passes them over, but a warning must be surer.
    if not stated.found or len(hook) < FEWEST_SHARED_NOTES:
        held = stated.found or any(spelled(hook) in spelled(pitches) for pitches in others)
        return None if held else Weakness("absent")
    first, *returns = stated.found
    where = len(stated.found), first[0].line, first[0].theirs[0], first[0].theirs[-1]
    if not returns:
        return Weakness("once", *where)
    manner = manner_of(stated.lines, first)
    if any(manner_of(stated.lines, doubled) != manner for doubled in returns):
        return None
    return (
        None
        if is_looped(stated.lines, [doubled[0] for doubled in stated.found])
        else Weakness("pasted", *where)
    )
