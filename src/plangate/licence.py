"""Who may share what. The engines measure shared material; only a plan's declarations make it legitimate."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from plangate.plan.cue import Cue
from plangate.plan.schema import Plan, Reference
from plangate.plan.values import is_placeholder
from plangate.wording import letters

Kind = Literal["direct", "shared-ancestor", "none"]


class Declaration(NamedTuple):
    """A parent quotation or an earned reference. `notes` is None for the full theme."""

    name: str
    targets: frozenset[Cue]
    notes: int | None
    reference: Reference | None = None


class Licence(NamedTuple):
    """Leave for two cues to share one piece of material of `notes` notes; None puts no bound on it."""

    kind: Kind
    notes: int | None
    ancestor: str | None = None
    sources: frozenset[Cue] = frozenset()
    """The ancestor's plans. Where there are any, only their material is covered."""


NO_LICENCE = Licence("none", 0)


class Verdict(NamedTuple):
    """How one shared passage stands against the pair's licences."""

    licence: Licence
    licensed_notes: int
    covered: bool
    spent: bool = False
    """Whether the licence went to another passage."""


_UNLICENSED = Verdict(NO_LICENCE, 0, covered=False)


def names_of(plan: Plan) -> set[str]:
    return {name for name in (plan.cue_id, plan.theme_id, plan.theme_family) if name}


def is_earned(reference: Reference) -> bool:
    return not is_placeholder(reference.earned_at or "")


class Licences:
    """The declarations of a project's cues."""

    def __init__(self, cues: Sequence[Cue], canon: Collection[str] | None = None) -> None:
        self._canon = None if canon is None else frozenset(canon)
        named, parents = defaultdict(set), defaultdict(set)
        for cue in cues:
            for name in names_of(cue.plan):
                named[name].add(cue)
                # A family has no tune of its own to be quoted.
                if name in (cue.id, cue.plan.theme_id):
                    parents[name].add(cue)
        self.named = {name: frozenset(some) for name, some in named.items()}
        self._parents = {name: frozenset(some) for name, some in parents.items()}
        self.declarations = {cue: self._declared_by(cue) for cue in cues}

    def in_canon(self, node: str | None) -> bool:
        return self._canon is None or node in self._canon

    def misspelt(self, parent: str) -> str | None:
        """The name that a parent differs from only in case or punctuation. As typed it would be unbounded."""
        return None if parent in self._parents else self._spellings.get(letters(parent))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {letters(name): name for name in self._parents if letters(name)}

    def declares(self, cue: Cue, other: Cue) -> bool:
        return any(other in declared.targets for declared in self.declarations[cue])

    def between(self, a: Cue, b: Cue) -> tuple[Licence, ...]:
        of_a, of_b = self.declarations[a], self.declarations[b]
        if not of_a and not of_b:
            return ()
        found = [Licence("direct", one.notes) for one in of_a if b in one.targets]
        found += [Licence("direct", one.notes) for one in of_b if a in one.targets]
        unpaired = [one for one in of_b if a not in one.targets]
        for mine in (one for one in of_a if b not in one.targets):
            for theirs in unpaired:
                if mine.name == theirs.name or not mine.targets.isdisjoint(theirs.targets):
                    found.append(_through_ancestor(mine, theirs))
                    unpaired.remove(theirs)
                    break
        return tuple(found)

    def _declared_by(self, cue: Cue) -> list[Declaration]:
        declared = []
        if (quotation := cue.quotation) and not self.misspelt(quotation.parent):
            targets = self._parents.get(quotation.parent, frozenset())
            declared.append(Declaration(quotation.parent, targets, quotation.notes))
        for keys, reference in cue.references():
            targets = self.named.get(reference.partner, frozenset())
            if (
                targets
                and cue.is_sound(*keys)
                and is_earned(reference)
                and self.in_canon(reference.earned_at)
            ):
                declared.append(Declaration(reference.partner, targets, reference.notes, reference))
        # Largest first, so that two cues' quotations of one ancestor pair off by size.
        return sorted(declared, key=lambda one: (one.notes is not None, -(one.notes or 0), one.name))


def _through_ancestor(mine: Declaration, theirs: Declaration) -> Licence:
    notes = min((one.notes for one in (mine, theirs) if one.notes is not None), default=None)
    sources = mine.targets if mine.targets is theirs.targets else mine.targets & theirs.targets
    return Licence("shared-ancestor", notes, min(mine.name, theirs.name), sources)


def judge(
    sizes: Sequence[int], licences: Sequence[Licence], inherited: Callable[[int, Licence], int]
) -> list[Verdict]:
    """A verdict for each of a pair's passages, given their sizes, in order of precedence.

    `inherited(passage, licence)` is how many of a passage's notes are the licence's ancestor's own.
    """
    if not licences:
        return [_UNLICENSED] * len(sizes)

    def reach(passage: int, licence: Licence) -> int:
        bound = sizes[passage] if licence.notes is None else licence.notes
        own = inherited(passage, licence) if licence.sources else sizes[passage]
        return bound if own >= sizes[passage] else min(bound, own)

    # The narrowest licence that will do is spent first, which leaves the wider ones for other passages.
    unspent = sorted(licences, key=lambda one: (not one.sources, one.notes is None, one.notes or 0))
    verdicts: dict[int, Verdict] = {}
    for passage, size in enumerate(sizes):
        if licence := next((one for one in unspent if reach(passage, one) >= size), None):
            verdicts[passage] = Verdict(licence, reach(passage, licence), covered=True)
            if licence.notes is not None or not (licence.kind == "direct" or licence.sources):
                unspent.remove(licence)
    for passage in range(len(sizes)):
        if passage in verdicts:
            continue
        if unspent:
            notes, _, best = max(
                (reach(passage, one), one.kind == "direct", n) for n, one in enumerate(unspent)
            )
            licence = unspent.pop(best) if notes and unspent[best].notes is not None else unspent[best]
            verdicts[passage] = Verdict(licence, notes, covered=False)
        else:
            verdicts[passage] = Verdict(licences[0], 0, covered=False, spent=True)
    return [verdicts[passage] for passage in range(len(sizes))]
