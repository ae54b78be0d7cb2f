"""Each cue's head cell, melody and parts against the catalogue's tunes."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from plangate.clearance.borrowing import Borrowing
from plangate.clearance.catalogue import Catalogue
from plangate.clearance.index import Index, index_of
from plangate.clearance.tunes import Tune
from plangate.files import shown
from plangate.licence import NO_LICENCE, Verdict
from plangate.match.catalogue.screen import SURE_RARITY, Hit, screen
from plangate.match.changes import changes_in
from plangate.match.distinct import distinct, spelled
from plangate.match.types import MELODY, Passage
from plangate.melody.notes import note_names
from plangate.melody.score import UNEXPORTED
from plangate.plan.cue import Cue, describe
from plangate.plan.schema import Plan
from plangate.plan.validate import Validated
from plangate.progress import Progress
from plangate.reuse.aligned import aligned
from plangate.reuse.reprise import Reprise
from plangate.source import Location
from plangate.wording import count, listed, manner

MOST_REFERENCES = 4
"""A piece of material is reported against this many references. The last finding names the others."""

_FIGURE = 4


class _Match(NamedTuple):
    tune: Tune
    passage: Passage


def borrowed_melodies(
    cues: Sequence[Cue], catalogue: Catalogue, notices: list[str], progress: Progress
) -> Iterator[Borrowing]:
    index = index_of(catalogue, progress)
    if others := [Path(path).name for path in catalogue.paths(UNEXPORTED)]:
        notices.append(f"Not searched: {listed(others, most=4)}. Export such scores as MusicXML or MIDI.")
    if not index.tunes:
        notices.append("The catalogue holds no melodies, so no notes were screened.")
        return
    screened = screen(index.shelf, index.role, [cue.lines for cue in cues])
    for done, (cue, hits) in enumerate(zip(cues, screened, strict=True)):
        progress("Screening melodies", done, len(cues))
        # What is cleared goes first, so that it takes no place from what is not.
        matches = [
            _Match(tune, passage)
            for tune, passages in _by_tune(index, hits)
            if not _is_itself(cue, tune, catalogue) and not catalogue.is_cleared(cue, tune.source)
            for passage in _pieces(cue, tune, passages)
        ]
        for group in _by_material(cue, matches):
            others = [catalogue.name(match.tune.source) for match in group[MOST_REFERENCES:]]
            for rank, match in enumerate(group[:MOST_REFERENCES], 1):
                yield _borrowing(cue, match, catalogue, others * (rank == MOST_REFERENCES))


def _by_tune(index: Index, hits: list[Hit]) -> list[tuple[Tune, list[Passage]]]:
    passages = defaultdict(list)
    for line, passage in hits:
        passages[int(index.owner[line])].append(passage)
    return [(index.tune(number), passages[number]) for number in sorted(passages)]


def _is_itself(cue: Cue, tune: Tune, catalogue: Catalogue) -> bool:
    """A plan outside the catalogue that names one of its scores is not that reference, but a use of it."""
    pairs = [(cue.file, tune.source.file), *([(cue.file, tune.score)] if tune.score else [])]
    melody = cue.plan.melody
    within = any(cue.file.is_relative_to(root) for root in catalogue.roots)
    if within and melody and melody.score and tune.source.tune in (None, melody.tune):
        pairs.append((cue.named_file(melody.score), tune.source.file))
    for ours, theirs in pairs:
        with contextlib.suppress(OSError, ValueError):
            if ours.samefile(theirs):
                return True
    return False


def _pieces(cue: Cue, tune: Tune, passages: list[Passage]) -> Iterator[Passage]:
    """Each piece of material once, at its longest, and as rare as the best evidence for it."""
    kept: list[Passage] = []
    for piece in sorted(distinct(cue.lines, tune.lines, passages), key=lambda piece: piece.line_a > MELODY):
        if not any(_sound_together(cue, piece, other) for other in kept):
            kept.append(piece)
    for piece in kept:
        figures = _figures(cue, piece)
        yield piece._replace(
            rarity=max(
                other.rarity or 0
                for other in (piece, *passages)
                if other is piece
                or _sound_together(cue, other, piece)
                or _is_among(_figures(cue, other), figures)
            )
        )


def _sound_together(cue: Cue, voice: Passage, other: Passage) -> bool:
    """Whether a voice mostly plays with another. An arrangement that is copied whole is one use of it."""
    if voice.line_a == other.line_a or min(voice.line_a, other.line_a) < MELODY:
        return False
    (start, end), (first, last) = (
        [cue.lines[one.line_a].onsets[one.notes_a[at]] for at in (0, -1)] for one in (voice, other)
    )
    return 2 * (min(end, last) - max(start, first)) > min(end - start, last - first)


def _by_material(cue: Cue, matches: list[_Match]) -> list[list[_Match]]:
    """The matches by the piece of the cue that they are about, the rarest first."""
    groups: list[tuple[set[bytes], list[_Match]]] = []
    for match in sorted(matches, key=lambda one: (-(one.passage.rarity or 0), -len(one.passage.notes_a))):
        figures = _figures(cue, match.passage)
        group = next((group for known, group in groups if _is_among(figures, known)), None)
        if group is None:
            groups.append((figures, [match]))
        elif all(other.tune is not match.tune for other in group):
            group.append(match)
    return [group for _, group in groups]


def _figures(cue: Cue, passage: Passage) -> set[bytes]:
    """A passage's few-note figures, by which it is known in any line and any key."""
    tune = spelled(cue.lines[passage.line_a].pitches[passage.notes_a[0] : passage.notes_a[-1] + 1])
    return {tune[at : at + _FIGURE] for at in range(len(tune) - _FIGURE + 1)}


def _is_among(figures: set[bytes], known: set[bytes]) -> bool:
    return 2 * len(figures & known) >= len(figures)


def _borrowing(cue: Cue, match: _Match, catalogue: Catalogue, others: list[str]) -> Borrowing:
    (source, lines, *_), passage = match
    plan = Validated(Plan("reference"))
    reference = Cue(plan, lines, shown(source.file), source.file, "")
    reprise = Reprise(cue, reference, passage, Verdict(NO_LICENCE, 0, covered=False))
    here, there, rarity = reprise.here, reprise.there, passage.rarity or 0
    changes = changes_in(passage, here.melody, there.melody)
    odds = "over a billion" if rarity > 1e9 else f"about {float(f'{rarity:.1g}'):,.0f}"
    remarks = [
        *[f"Changes: {listed(changes)}."] * bool(changes),
        f"One unrelated cue in {odds} shares this much with a catalogue of this size.",
        *[f"The passage is also in {listed(others, most=6)}."] * bool(others),
    ]
    label = describe(there.melody, there.notes, "melody" if there.line else "head cell")
    return Borrowing(
        cue,
        source,
        what=count(reprise.size, "note"),
        manner=manner(reprise.transposition, reprise.time_ratio),
        confidence="high" if rarity >= SURE_RARITY else "medium",
        here=here.location,
        there=Location(reference.path, label=label),
        kind="notes",
        content=(note_names(here.stretch), note_names(there.stretch)),
        remarks=tuple(remarks),
        aligned=aligned(passage, here.melody, there.melody, (cue.id, source.title or catalogue.name(source))),
        details={
            "shared_notes": reprise.size,
            "rarity": float(f"{rarity:.2g}"),
            "transposition": reprise.transposition,
            "time_ratio": reprise.time_ratio,
            "changes": changes,
            **({} if source.tune is None else {"tune": source.tune}),
            **({"also_in": others} if others else {}),
        },
    )
