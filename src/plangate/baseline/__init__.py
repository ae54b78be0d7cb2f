"""The baseline: reuse that a team has accepted, tied to the two parties and to what they share."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from plangate.baseline.entry import Entry, entry_for
from plangate.boundary import Boundary
from plangate.finding import Finding


class Baseline:
    def __init__(self, file: Path | None = None, entries: Iterable[Entry] = (), text: str = "") -> None:
        self.file, self.entries, self.text = file, list(entries), text
        self.used: set[Entry] = set()
        """The entries that have accepted a finding so far."""
        self._by_pair = defaultdict(list)
        self._crowds = defaultdict(list)
        for entry in self.entries:
            self._by_pair[entry.cues].append(entry)
            for cue in entry.cues if entry.crowd else ():
                self._crowds[cue].append(entry)

    def accepts(self, finding: Finding, command: str) -> bool:
        if finding.material is None or not self.entries:
            return False
        found = entry_for(finding, command)
        covering = [entry for entry in self._by_pair.get(found.cues, ()) if entry.covers(found)]
        if not covering:
            # A crowd is recorded against its senior cue alone, and that cue may since have gone.
            members = [
                next((e for e in self._crowds[cue] if e.covers_part(found, cue)), None) for cue in found.cues
            ]
            covering = list(filter(None, members)) if all(members) else []
        self.used.update(covering)
        return bool(covering)

    def knows_pair(self, finding: Finding) -> bool:
        return finding.material is not None and tuple(sorted(finding.material.parties)) in self._by_pair


def read_baseline(file: Path | None, boundary: Boundary) -> Baseline:
    if file is None or not os.path.lexists(file):
        return Baseline(file)
    from plangate.baseline.file import read

    return Baseline(file, *read(file, boundary))
