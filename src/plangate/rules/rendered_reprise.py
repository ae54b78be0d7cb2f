from collections.abc import Iterator
from typing import TYPE_CHECKING

from plangate.evidence import Evidence
from plangate.finding import Finding, Material
from plangate.melody.notes import note_names
from plangate.rules.declaring import licence_remark, ways_out
from plangate.rules.rule import Rule
from plangate.wording import clock, interval, licensed, listed, times

if TYPE_CHECKING:
    from plangate.audit.echo import Echo

_WEAKER = "This is weaker evidence: the hook was taken from audio, not from a plan."


def find(evidence: Evidence) -> Iterator[Finding]:
    return map(_finding, evidence.audit.echoes if evidence.audit else ())


def _finding(echo: "Echo") -> Finding:
    cue, other, verdict, size = echo.cue, echo.hook.cue, echo.verdict, len(echo.pitches)
    ratio = f", note values x{echo.time_ratio:.2g}" if echo.time_ratio else ""
    lift = f", {echo.lift:.1f}x the track's background" if echo.lift else ""
    what = f"{size} notes of {other.id}'s hook at {clock(echo.start)}"
    manner = f"{interval(echo.transposition)}{ratio}{lift}"
    message = f"{cue.id}'s render holds {what} ({manner}); {licensed(verdict.licensed_notes)}"
    remarks = (
        [f"It is heard again at {listed([clock(start) for start in echo.again])}."] if echo.again else []
    )
    remarks += [_WEAKER] * echo.weak
    fix, paste = "Listen to both. If it is one tune, render one of them again.", ""
    if cue.text:
        remarks.append(licence_remark(cue, other, size, verdict))
        fix, paste = ways_out(cue, other, size, verdict)
        fix = fix.replace("Change the tune", "Render it again", 1)
    details = {
        "shared_notes": size,
        "licensed_notes": verdict.licensed_notes,
        "licence": verdict.licence.kind,
        "start": round(echo.start, 2),
        "end": round(echo.end, 2),
        "transposition": echo.transposition,
        "time_ratio": echo.time_ratio and round(echo.time_ratio, 2),
        "lift": echo.lift and round(echo.lift, 2),
        "evidence": "weaker" if echo.weak else "planned hook",
    }
    return Finding(
        RULE.name,
        message + " (weaker evidence)" * echo.weak,
        cue.locate("render")._replace(label=times(echo.start, echo.end)),
        (cue.id, other.id),
        fix,
        related=echo.hook.location,
        remarks=tuple(remarks),
        paste=paste,
        details=details,
        material=Material((cue.id, other.id), "notes", ("", note_names(echo.pitches))),
    )


RULE = Rule(
    "rendered-reprise", "warning", "A render holds another cue's hook with no licence", find, ("listen",)
)
