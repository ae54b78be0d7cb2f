"""The finding that the reuse rules share: what two cues have in common, its licence, and the ways out."""

from plangate.finding import Finding, Material
from plangate.lazy import Lazy
from plangate.match.types import Passage
from plangate.melody.notes import note_names
from plangate.reuse.aligned import aligned
from plangate.reuse.reprise import Reprise, Side
from plangate.rules.declaring import licence_remark, ways_out
from plangate.wording import count, licensed, listed, manner


def is_literal(passage: Passage) -> bool:
    return not passage.changes and passage.form == "prime"


def reuse_finding(rule: str, reprise: Reprise, shares: str) -> Finding:
    """`shares` stands between the two ids, as in "shares 6 notes with"."""
    cue, other, passage, verdict, crowd, source = reprise
    here, there = reprise.here, reprise.there
    location, related = here.location, there.location
    shift, ratio = reprise.transposition, reprise.time_ratio
    others = f" and {count(crowd - 1, 'other cue')}" if crowd > 1 else ""
    message = (
        f"{cue.id} {shares} {other.id}{others} ({manner(shift, ratio)}); {licensed(verdict.licensed_notes)}"
    )
    fix, paste = ways_out(cue, other, reprise.size, verdict, source)
    details = {
        "shared_notes": reprise.size,
        "licensed_notes": verdict.licensed_notes,
        "licence": verdict.licence.kind,
        **({} if passage.excess is None else {"excess": round(passage.excess, 3)}),
        **({} if passage.rarity is None else {"rarity": float(f"{passage.rarity:.2g}")}),
        "transposition": shift,
        "time_ratio": ratio,
        "form": passage.form,
        "changes": passage.changes,
        **({"crowd": crowd} if crowd else {}),
    }
    return Finding(
        rule,
        message,
        location,
        (cue.id, other.id),
        fix,
        related=related,
        remarks=Lazy(_remarks, reprise),
        aligned=Lazy(_aligned, here, there, passage),
        paste=paste,
        details=details,
        material=Material((cue.id, other.id), "notes", Lazy(_notes, here, there), bool(crowd)),
        reprise=reprise,
    )


def _remarks(reprise: Reprise) -> list[str]:
    licence = licence_remark(reprise.cue, reprise.other, reprise.size, reprise.verdict)
    if reprise.source:
        licence = f"{reprise.other.id} has them from {reprise.source}, so one reference to that covers both."
    return [*evidence_remarks(reprise.passage), licence]


def _aligned(here: Side, there: Side, passage: Passage) -> tuple[str, ...]:
    """Nothing, where the plans' own lines show it all."""
    if is_literal(passage) and not (here.melody.parts or there.melody.parts):
        return ()
    return aligned(passage, here.melody, there.melody, (here.cue.id, there.cue.id))


def _notes(*sides: Side) -> list[str]:
    return [note_names(side.stretch) for side in sides]


def evidence_remarks(passage: Passage) -> list[str]:
    remarks = [f"Changes: {listed(passage.changes)}."] if passage.changes else []
    if passage.excess is not None:
        remarks.append(f"The run is {passage.excess:+.2f} intervals past chance.")
    elif passage.rarity is not None:
        odds = "over a billion" if passage.rarity > 1e9 else f"about {float(f'{passage.rarity:.1g}'):,.0f}"
        remarks.append(f"Unrelated tunes share this much once in {odds} pairs.")
    return remarks
