"""The links between cues, and the edges by which the graph shows them."""

from collections import defaultdict
from collections.abc import Iterable

from plangate.evidence import Evidence
from plangate.licence import Declaration
from plangate.plan.cue import Cue
from plangate.report.map.comparisons import Comparer
from plangate.report.map.pairs import Pair, Pairs
from plangate.report.map.themes import Themes
from plangate.report.map.types import STATUSES, Declared, Edge, Link, Return, Status
from plangate.wording import count


class Links:
    """A link for each declaration, whether or not a passage was found, and for each pair that is compared."""

    def __init__(self, evidence: Evidence, pairs: Pairs, themes: Themes, comparer: Comparer) -> None:
        self._pairs, self._themes, self._comparer = pairs, themes, comparer
        self._numbers: dict[Pair, int] = {}
        self._edges: dict[tuple[int, int], Edge] = {}
        self._crowds = dict(pairs.compared())
        self.every: list[Link] = []
        self.returns: dict[str, list[Return]] = defaultdict(list)
        self.statuses: dict[Pair, Status] = {
            pair: _worst(pairs.judged(reprise)[1] for reprise in some)
            for pair, some in pairs.reprises.items()
        }
        for cue in evidence.project.cues:
            for declaration in evidence.licences.declarations[cue]:
                self._declare(cue, declaration)
        for reprise in sorted(self._crowds, key=lambda one: (pairs.number[one.cue], pairs.rank[one.other])):
            at = self._between(reprise.cue, reprise.other)
            # Two cues that quote one theme are already joined through it.
            if (link := self.every[at]).status != "declared":
                self._edges[pairs.of(reprise.cue, reprise.other)] = Edge(
                    link.cue, link.other, link.status, at
                )
        self._join_themes()

    @property
    def edges(self) -> list[Edge]:
        return list(self._edges.values())

    def _declare(self, cue: Cue, declaration: Declaration) -> None:
        number, name = self._pairs.number[cue], self._themes.name_of(declaration)
        target, node = self._target(cue, declaration), self._themes.node[name]
        at = self._between(cue, target) if target else self._to_theme(number, node)
        story = declaration.reference
        earned_at, why = (story.earned_at, story.why) if story else (None, None)
        declared = Declared(number, declaration.name, declaration.notes, earned_at, why)
        self.every[at].declarations.append(declared)
        self.returns[name].append(Return(number, at, declared))
        if target and self._themes.named_cue(declaration):
            node = self._pairs.number[target]
        self._edges[min(number, node), max(number, node)] = Edge(number, node, "declared", at)

    def _target(self, cue: Cue, declaration: Declaration) -> Cue | None:
        """Of the cues that a declaration names, the likeliest source that shares something with this one."""
        members = self._themes.members[self._themes.name_of(declaration)]
        others = [other for other in members if other in declaration.targets and other is not cue]
        sharing = (other for other in others if self._pairs.of(cue, other) in self._pairs.reprises)
        return next(sharing, others[0] if others else None)

    def _between(self, cue: Cue, other: Cue) -> int:
        pair = self._pairs.of(cue, other)
        if pair not in self._numbers:
            reprises = self._pairs.reprises.get(pair, [])
            # Rolls, remarks and fix all speak from the side on which the gate put the passage.
            cue, other = (reprises[0].cue, reprises[0].other) if reprises else (cue, other)
            comparisons = [self._comparer.passage(one, self._crowds.get(one, 0)) for one in reprises]
            comparisons.sort(key=lambda one: -STATUSES.index(one.status))
            link = Link(
                self._pairs.number[cue],
                self._pairs.number[other],
                self.statuses.setdefault(pair, "declared"),
                comparisons[0].title if comparisons else "no passage that counts as reuse",
                comparisons or self._comparer.hooks(cue, other),
                [],
            )
            if len(comparisons) > 1:
                link = link._replace(summary=f"{link.summary}; {count(len(comparisons) - 1, 'more passage')}")
            self._numbers[pair] = len(self.every)
            self.every.append(link)
        return self._numbers[pair]

    def _to_theme(self, cue: int, node: int) -> int:
        if (cue, node) not in self._numbers:
            self._numbers[cue, node] = len(self.every)
            self.every.append(Link(cue, node, "declared", "no other plan states it", [], []))
        return self._numbers[cue, node]

    def _join_themes(self) -> None:
        for name, cues in self._themes.members.items():
            node = self._themes.node[name]
            for cue in cues:
                if name in (cue.plan.theme_id, cue.plan.theme_family):
                    number = self._pairs.number[cue]
                    self._edges.setdefault((number, node), Edge(number, node, "states", None))


def _worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=STATUSES.index)
