"""The finding that the clearance rules share."""

from collections.abc import Iterable, Iterator

from plangate.clearance.borrowing import Borrowing
from plangate.evidence import Evidence
from plangate.files import shown
from plangate.finding import Finding, Material
from plangate.plan.document import scalar
from plangate.rules.declaring import list_item


def uncleared(rule: str, evidence: Evidence, borrowings: Iterable[Borrowing]) -> Iterator[Finding]:
    catalogue = evidence.catalogue
    for found in borrowings:
        cue, source = found.cue, found.source
        if catalogue is None or catalogue.is_cleared(cue, source):
            continue
        name = catalogue.name(source)
        title = f' "{source.title}"' * bool(source.title)
        at = f" at {found.here.label}" * (found.kind == "seconds")
        fix, paste = (
            "Replace it or, if you hold the right, declare that under `cleared_uses` in the cue's plan.",
            "",
        )
        if cue.text:
            keys = [f"source: {scalar(name)}", "licence:  # the right that you hold, or public domain"]
            how, paste = list_item(cue, "cleared_uses", keys)
            fix = f"Replace it or, if you hold the right, {how}"
        yield Finding(
            rule,
            f"{cue.id} holds {found.what} of {name}{title}{at} ({found.manner}); {found.confidence} confidence",
            found.here,
            (cue.id,),
            fix,
            severity="error" if found.confidence == "high" else "warning",
            related=found.there,
            remarks=found.remarks,
            aligned=found.aligned,
            paste=paste,
            details={
                "reference": shown(source.file),
                "source": name,
                "confidence": found.confidence,
                **found.details,
            },
            material=Material((cue.id, name), found.kind, found.content),
        )
