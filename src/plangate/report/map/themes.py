"""The themes: which cues state each, and where it returns."""

import re
from collections import defaultdict
from collections.abc import Sequence

from plangate.evidence import Evidence
from plangate.licence import Declaration
from plangate.plan.cue import Cue
from plangate.report.map.pairs import Pairs
from plangate.report.map.types import Link, Return, Theme


class Themes:
    """Every `theme_id`, and whatever else a plan declares: a family, a lone cue, or a parent with no plan."""

    def __init__(self, evidence: Evidence, pairs: Pairs) -> None:
        self._cues, self._pairs = evidence.project.cues, pairs
        self._declarations = evidence.licences.declarations
        self._story = {node: at for at, node in enumerate(evidence.project.config.canon or ())}
        members: dict[str, set[Cue]] = defaultdict(set)
        for cue in self._cues:
            if cue.plan.theme_id:
                members[cue.plan.theme_id].add(cue)
            for declaration in self._declarations[cue]:
                members[self.name_of(declaration)].update(declaration.targets)
        self.members = {name: self._source_first(members[name]) for name in sorted(members)}
        self.node = {name: len(self._cues) + at for at, name in enumerate(self.members)}

    @staticmethod
    def named_cue(declaration: Declaration) -> Cue | None:
        """The one cue that a declaration names by its id."""
        only = next(iter(declaration.targets)) if len(declaration.targets) == 1 else None
        return only if only and only.id == declaration.name else None

    def name_of(self, declaration: Declaration) -> str:
        cue = self.named_cue(declaration)
        return (cue and cue.plan.theme_id) or declaration.name

    def every(self, links: Sequence[Link], declared: dict[str, list[Return]]) -> list[Theme]:
        """Each theme's declared returns in story order, then the cues that take it unasked."""
        taken = defaultdict(list)
        for at, link in enumerate(links):
            if link.status != "declared" and not link.declarations:
                taken[link.other].append(Return(link.cue, at, None))
                if self._cues[link.cue].plan.theme_id != self._cues[link.other].plan.theme_id:
                    taken[link.cue].append(Return(link.other, at, None))
        themes = []
        for name, cues in self.members.items():
            numbers = [self._pairs.number[cue] for cue in cues]
            returns = sorted(declared.get(name, ()), key=self._story_order)
            unasked = {one.cue: one for cue in reversed(numbers) for one in taken[cue]}
            returns += [unasked[cue] for cue in sorted(unasked)]
            theme = Theme(name, "unplanned", numbers, returns)
            if any(cue.plan.theme_id == name for cue in cues):
                theme = theme._replace(kind="theme")
            elif cues:
                theme = theme._replace(kind="cue" if all(cue.id == name for cue in cues) else "family")
            themes.append(theme)
        return themes

    def _source_first(self, cues: set[Cue]) -> list[Cue]:
        """A cue that declares one of its fellows is a return, not the source."""

        def borrows(cue: Cue) -> bool:
            return any(not cues.isdisjoint(one.targets) for one in self._declarations[cue])

        return sorted(cues, key=lambda cue: (borrows(cue), self._pairs.rank[cue]))

    def _story_order(self, one: Return) -> tuple[object, ...]:
        """With no canon, nodes go by name, and act2 before act10."""
        node = (one.declared and one.declared.node) or ""
        name = re.sub(r"\d+", lambda digits: digits[0].zfill(12), node.casefold())
        return not node, self._story.get(node, 0), name, one.cue
