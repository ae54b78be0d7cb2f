"""The readable log: each finding with its source lines, its evidence, and what to do."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plangate.finding import Finding, Outcome
from plangate.inert import inert, one_line
from plangate.report import concise
from plangate.report.groups import Group, grouped
from plangate.report.snippet import GUTTER, Piece, snippet
from plangate.report.summary import SUMMARY_SIGN, notices, summary
from plangate.reuse.reprise import Reprise
from plangate.rules.declaring import reference_block
from plangate.source import Location
from plangate.wording import count, licensed, listed, manner

SIGN = SUMMARY_SIGN

_STYLES = {"error": "bold red", "warning": "bold yellow"}
_MOST_IN_FULL = 40
_MOST_IN_BRIEF = 150
_MOST_SPOKES = 5


def render(outcome: Outcome) -> str:
    return "".join(text for text, _ in pieces(outcome))


def pieces(outcome: Outcome) -> Iterator[Piece]:
    # Errors come last, where a terminal leaves them in view, and have first claim on the room.
    groups = sorted(grouped(outcome.findings), key=lambda group: group.findings[0].severity != "error")
    full, brief = groups[:_MOST_IN_FULL], groups[_MOST_IN_FULL:_MOST_IN_BRIEF]
    for group in sorted(full, key=lambda group: group.findings[0].severity == "error"):
        yield from _group(group) if group.spokes else _finding(*group.findings)
        yield "\n", ""
    if brief:
        yield "The rest in brief. Check one plan to see its findings in full.\n", "bold"
        yield "".join(_in_brief(group) + "\n" for group in brief), ""
        if left := sum(len(group.findings) for group in groups[_MOST_IN_BRIEF:]):
            yield f"... and {count(left, 'more finding')}. `--format concise` lists every one.\n", "bold"
        yield "\n", ""
    for notice in notices(outcome):
        yield one_line(notice) + "\n", ""
    if groups:
        yield _next_steps(outcome) + "\n", "dim"
    yield summary(outcome), "bold green" if outcome.passed else "bold red"
    yield "\n", ""


def _next_steps(outcome: Outcome) -> str:
    gravest = "error" if outcome.errors else "warning"
    [(rule, _)] = Counter(one.rule for one in outcome.findings if one.severity == gravest).most_common(1)
    many = sum(finding.reprise is not None for finding in outcome.findings) >= 10
    adopt = " To accept the reuse that exists today, run `plangate baseline`."
    return f"For more on a rule, run `plangate explain {rule}`." + adopt * many


def _finding(finding: Finding, *alike: Finding) -> Iterator[Piece]:
    places = [finding.location, *filter(None, [finding.related])]
    margin = _margin(places)
    yield from _heading(finding, finding.rule, finding.message)
    yield from snippet(finding.location, finding.location.label, "^", _STYLES[finding.severity], margin)
    if finding.related is not None:
        yield from snippet(finding.related, finding.related.label, "-", GUTTER, margin)
    remarks = list(finding.remarks)
    if alike:
        others = listed(list(dict.fromkeys(one.cues[1] for one in alike)))
        remarks.append(f"It shares this tune with {others} too ({count(len(alike), 'more finding')}).")
        if all(one.reprise and one.reprise.source for one in alike):
            remarks[-1] += " The one reference covers them all."
    yield from _advice(finding.aligned, remarks, finding.fix, finding.paste, margin)


def _group(group: Group) -> Iterator[Piece]:
    first, spokes = group.findings[0], group.spokes
    longest = max(spokes, key=lambda spoke: spoke.size)
    hub, source = longest.other, longest.there.location
    shown = [(spoke, spoke.here.location) for spoke in spokes[:_MOST_SPOKES]]
    margin = _margin([source, *(place for _, place in shown)])
    rules = ", ".join(dict.fromkeys(finding.rule for finding in group.findings))
    yield from _heading(first, rules, _title(group))
    yield from snippet(source, f"{hub.id}: {source.label}", "-", GUTTER, margin)
    for spoke, place in shown:
        yield from snippet(place, _spoke_label(spoke, place), "^", _STYLES[first.severity], margin)
    remarks = list(dict.fromkeys(remark for finding in group.findings for remark in finding.remarks))
    if len(remarks) > 3:
        remarks = [f"For each pair's evidence, run `plangate check {spokes[0].cue.path}`."]
    if len(spokes) > _MOST_SPOKES:
        remarks.insert(0, f"Also in {listed([spoke.cue.id for spoke in spokes[_MOST_SPOKES:]], most=12)}.")
    fix = (
        "Give each cue its own tune or, where the return is meant, paste this into each plan "
        f"but {hub.id}'s and fill it in:"
    )
    yield from _advice((), remarks, fix, reference_block(longest.source or hub.id, longest.size), margin)


def _title(group: Group) -> str:
    names = [group.spokes[0].other.id, *(spoke.cue.id for spoke in group.spokes)]
    return f"{len(names):,} cues share one tune: {listed(names, most=5)} ({count(len(group.findings), 'finding')})"


def _spoke_label(spoke: Reprise, place: Location) -> str:
    how = manner(spoke.transposition, spoke.time_ratio)
    where = f"{place.label}: " * bool(spoke.here.melody.parts)
    altered = f", altered ({listed(spoke.passage.changes)})" * bool(spoke.passage.changes)
    return f"{where}{spoke.size:,} notes shared{altered}, {licensed(spoke.verdict.licensed_notes)}; {how}"


def _in_brief(group: Group) -> str:
    first, *alike = group.findings
    if group.spokes:
        return concise.line(first._replace(message=_title(group), related=None))
    return concise.line(first) + f" and {len(alike):,} alike" * bool(alike)


def _heading(finding: Finding, rule: str, message: str) -> Iterator[Piece]:
    yield f"{finding.severity}[{rule}]", _STYLES[finding.severity]
    yield f": {one_line(message)}", "bold"
    yield "\n", ""


def _advice(
    aligned: Sequence[str], remarks: Sequence[str], fix: str, paste: str, margin: int
) -> Iterator[Piece]:
    for sign, lines in (("|", ["", *aligned] if aligned else []), ("=", remarks)):
        for line in lines:
            yield f"{'':{margin}} {sign}", GUTTER
            yield f" {one_line(line)}".rstrip() + "\n", ""
    if fix:
        yield "help", "bold cyan"
        yield f": {one_line(fix)}\n", ""
    if paste:
        # Flush with the margin, so that it is right as it is copied.
        yield "\n" + inert(paste) + "\n", "green"


def _margin(places: Sequence[Location]) -> int:
    return max(2, *(len(str(place.span.end_line)) for place in places))
