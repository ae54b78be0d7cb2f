from collections.abc import Iterator

from plangate.evidence import Evidence
from plangate.files import shown
from plangate.finding import Finding
from plangate.rules.rule import Rule
from plangate.source import Location, Span

_FIX = "Mend it, or take it out of the catalogue."


def find(evidence: Evidence) -> Iterator[Finding]:
    for source, cause, line in dict.fromkeys(evidence.catalogue.unread if evidence.catalogue else ()):
        place = Location(shown(source.file), (Span(line, 1, line, 1),))
        what = "this reference" if source.tune is None else f"tune {source.tune} of this book"
        finding = Finding(RULE.name, f"{what} was not searched: {cause}", place, (), _FIX)
        # Most large tune books hold a slip or two, and the rest of the book was searched.
        yield finding if source.tune is None else finding._replace(severity="warning")


RULE = Rule(
    "unreadable-catalogue",
    "error",
    "A reference in the catalogue can't be read",
    find,
    ("check", "clear", "listen"),
    late=True,
)
