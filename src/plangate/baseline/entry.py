"""One accepted finding, and which later findings are the same one."""

import functools
import hashlib
from typing import NamedTuple

from plangate.finding import Finding
from plangate.match.run import intervals
from plangate.melody.notes import parse_note, words

# One passage can pass from one of these rules to another while its notes stay as they were.
_ONE_FAMILY = ("undeclared-reprise", "same-head-cell", "disguised-reprise", "rendered-reprise")
_SLACK_SECONDS = 1.5


class Entry(NamedTuple):
    cues: tuple[str, str]
    """In order, and `content` with them."""
    rule: str
    kind: str
    content: tuple[str, str]
    command: str = "check"
    crowd: bool = False
    reason: str = ""

    @property
    def family(self) -> tuple[str, str]:
        return _ONE_FAMILY[0] if self.rule in _ONE_FAMILY else self.rule, self.kind

    def covers(self, found: "Entry") -> bool:
        """Whether the finding is this passage or a part of it, in any key."""
        if self.family != found.family:
            return False
        if self.kind != "seconds":
            return all(self.covers_part(found, cue) for cue in found.cues)
        spans = [
            (_seconds(whole), _seconds(part)) for whole, part in zip(self.content, found.content, strict=True)
        ]
        # An edit moves a sample along the track, but not along the reference.
        return all(
            part[1] - part[0] <= whole[1] - whole[0] + _SLACK_SECONDS for whole, part in spans
        ) and any(
            whole[0] - _SLACK_SECONDS <= part[0] and part[1] <= whole[1] + _SLACK_SECONDS
            for whole, part in spans
        )

    def covers_part(self, found: "Entry", cue: str) -> bool:
        """Whether one party's notes or words lie within those accepted. A render has none to compare."""
        whole, part = self.content[self.cues.index(cue)], found.content[found.cues.index(cue)]
        return self.family == found.family and (
            not part or comparable(self.kind, part) in comparable(self.kind, whole)
        )


def entry_for(finding: Finding, command: str) -> Entry:
    assert finding.material is not None
    parties, kind, content, crowd = finding.material
    (a, of_a), (b, of_b) = sorted(zip(parties, content, strict=True))
    return Entry((a, b), finding.rule, kind, (of_a, of_b), command, crowd)


def fingerprint(finding: Finding) -> str:
    """A name for a finding that survives moved lines and, for reuse, renamed files and a change of key."""
    parts = [finding.rule, finding.location.path, finding.message]
    if finding.material is not None:
        entry = entry_for(finding, "")
        parts = [*entry.family, *entry.cues, *(comparable(entry.kind, side) for side in entry.content)]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:16]


@functools.lru_cache(maxsize=16_384)
def comparable(kind: str, content: str) -> str:
    """Intervals or words, spaced so that a part of the passage is a part of the text."""
    items = (
        intervals([parse_note(word) for word in words(content)])
        if kind == "notes"
        else content.casefold().split()
    )
    return f" {' '.join(map(str, items))} "


def _seconds(content: str) -> tuple[float, float]:
    start, end = content.split("-")
    return float(start), float(end)
