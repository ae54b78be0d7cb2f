"""What cues share, asked of the engines once for each tune however many cues have it.

A pair's passages depend on that pair alone. So a large project keeps them between runs, and searches only
the tunes that are new.
"""

import hashlib
import json
import marshal
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from plangate import cache
from plangate.match.constants import Thresholds
from plangate.match.search import shared_passages
from plangate.match.types import Passage
from plangate.plan.cue import Cue

_NOTES_WORTH_KEEPING = 4_000

_Found = dict[tuple[str, str], list[Passage]]


class Shared(NamedTuple):
    """Each cue of `a` shares these passages with each other cue of `b`. The two may be the same list."""

    a: list[Cue]
    b: list[Cue]
    passages: list[Passage]

    def pairs(self) -> Iterator[tuple[Cue, Cue]]:
        for at, cue in enumerate(self.a):
            for other in self.b[at + 1 :] if self.a is self.b else self.b:
                yield cue, other


def shared_between(
    cues: Sequence[Cue], focus: Collection[Cue], thresholds: Thresholds, project: str = ""
) -> list[Shared]:
    """All that a focused cue shares, and perhaps more. `project` names the place to keep results under."""
    tunes: dict[str, list[Cue]] = defaultdict(list)
    for cue in cues:
        if cue.has_notes:
            tunes[_digest(cue)].append(cue)
    # A second entry lets a tune meet itself. In order of content, no id or file name can sway a result.
    entries = {name + "'" * copy: some for name, some in tunes.items() for copy in range(min(len(some), 2))}
    names = sorted(entries)
    large = sum(len(line.pitches) for cue in cues for line in cue.lines) > _NOTES_WORTH_KEEPING
    key = cache.key("match", project, repr(thresholds)) if project and large else None
    searched, found = _recall(key, entries.keys())
    new = [at for at, name in enumerate(names) if name not in searched]
    wanted = [at for at, name in enumerate(names) if any(cue in focus for cue in entries[name])]
    # Searching the new tunes completes what is kept. Searching only the wanted ones may be less work.
    if chosen := min(new, wanted, key=len):
        lines = [entries[name][0].lines for name in names]
        fresh = shared_passages(lines, chosen if len(chosen) < len(names) else None, thresholds)
        found |= {(names[a], names[b]): passages for (a, b), passages in fresh.items()}
        if key and chosen is new:
            cache.store(key, json.dumps([names, list(found.items())], separators=(",", ":")).encode())
    return [
        Shared(entries[a], entries[b], passages)
        for (a, b), passages in sorted(found.items())
        if b == a + "'" or not (a.endswith("'") or b.endswith("'"))
    ]


def _digest(cue: Cue) -> str:
    """Equal for cues whose notes are the same. Version 2 of marshal writes equal values as equal bytes."""
    content = marshal.dumps([(line.pitches, line.onsets) for line in cue.lines], 2)
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def _recall(key: str | None, present: Collection[str]) -> tuple[set[str], _Found]:
    """The tunes that an earlier run searched against each other, and what those still present share."""
    kept = cache.load(key) if key else None
    names, pairs = json.loads(kept) if kept else ([], [])
    found = {
        (a, b): [Passage._make(tuple(v) if type(v) is list else v for v in row) for row in rows]
        for (a, b), rows in pairs
        if a in present and b in present
    }
    return set(names), found
