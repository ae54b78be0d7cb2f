"""List each statement of a cue's hook in its own melody or score, in any part: where it stands, and what was
done to it. It passes no judgement; `check` has the warnings."""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping

from plangate.cli import options
from plangate.cli.console import emit_json, progress, say, warn
from plangate.evidence import Evidence
from plangate.inert import one_line
from plangate.plan.cue import Cue
from plangate.presence.types import Presence, Statement
from plangate.progress import Progress
from plangate.project.opening import open_project
from plangate.project.types import Project
from plangate.rules import invalid_plan
from plangate.wording import clock, count, interval, listed, shortened

_MOST_ROWS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_plans(parser)
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", type=str.lower, help="default: text"
    )
    parser.add_argument("--listen", action="store_true", help="add the statements heard in each cue's render")
    parser.add_argument(
        "--all", action="store_true", help=f"list every statement, not {_MOST_ROWS} rows a cue"
    )


def run(arguments: argparse.Namespace) -> int:
    with progress() as tell:
        evidence = Evidence(_project(arguments, tell), progress=tell)
        written, heard = evidence.presence, evidence.heard_presence if arguments.listen else {}
        faults = list(invalid_plan.find(evidence))
    focused = evidence.project.focused
    cues = [cue for cue in focused if cue in written or cue in heard]
    others = [cue for cue in focused if cue not in written and cue not in heard and cue.plan.melodic]
    if arguments.format == "json":
        rows = [_cue_fields(cue, written.get(cue), heard.get(cue)) for cue in cues]
        emit_json({"cues": rows, "not_searched": [cue.id for cue in others]})
    else:
        for cue in cues:
            say("\n".join(map(one_line, _cue_lines(cue, written, heard, whole=arguments.all))) + "\n")
    for remark in (*_remarks(focused, others, listened=arguments.listen), *dict.fromkeys(evidence.notices)):
        (warn if arguments.format == "json" else say)(one_line(remark))
    for fault in faults:
        warn(one_line(str(fault)))
    return 1 if faults else 0


def _project(arguments: argparse.Namespace, tell: Progress) -> Project:
    if not arguments.listen:
        return open_project(arguments.paths, config_file=arguments.config, progress=tell)
    from plangate.project.subjects import to_hear

    return to_hear(arguments.paths, arguments.config, tell)


def _remarks(focused: list[Cue], others: list[Cue], *, listened: bool) -> Iterator[str]:
    if sound := [shortened(cue.id) for cue in others if not cue.faults]:
        yield f"Not searched: {listed(sound)}. A plan needs a `melody`, and a `head_cell` of two notes or more."
    elif not any(cue.plan.melodic or cue.has_notes for cue in focused):
        yield "No cue here is melodic."
    if not listened and (rendered := sum(bool(cue.plan.render) for cue in focused)):
        yield f"{count(rendered, 'render')} not heard: add --listen to find the hooks there too."


def _cue_fields(cue: Cue, written: Presence | None, heard: Presence | None) -> dict[str, object]:
    fields = {"cue": cue.id, "path": cue.path, **(_fields(written) if written else {"statements": None})}
    return fields | ({"heard": _fields(heard)} if heard else {})


def _fields(presence: Presence) -> dict[str, object]:
    rate, share = presence.returns_per_minute, presence.transformed_share
    return {
        "unit": presence.unit,
        "length": round(presence.length, 4),
        "returns": len(presence.returns),
        "returns_per_minute": rate and round(rate, 3),
        "transformed_share": share and round(share, 3),
        "statements": list(map(_statement_fields, presence.statements)),
    }


def _statement_fields(one: Statement) -> dict[str, object]:
    fields = one._asdict() | {"part": one.part or None, "transformed": one.transformed}
    del fields["copy"]
    return fields


def _cue_lines(
    cue: Cue, written: Mapping[Cue, Presence], heard: Mapping[Cue, Presence], *, whole: bool
) -> Iterator[str]:
    for name, presence in ((cue.id, written.get(cue)), (f"{cue.id}, in its render", heard.get(cue))):
        if presence is not None:
            yield f"{name}: {_in_brief(presence)}"
            yield from _table(presence, whole=whole)


def _in_brief(presence: Presence) -> str:
    if not presence.returns:
        return "stated once, with no return" if presence.statements else "the hook is not stated"
    rate, transformed = presence.returns_per_minute, sum(one.transformed for one in presence.returns)
    often = f" ({rate:.1f} a minute)" if rate else ""
    share = f"{transformed:,} transformed ({presence.transformed_share:.0%})"
    return f"{count(len(presence.returns), 'return')}{often}, {share}"


def _table(presence: Presence, *, whole: bool) -> Iterator[str]:
    """A long list becomes one row for each manner, at its first statement."""
    rows = [(_where(one, presence), *_how(one)) for one in presence.statements]
    if not whole and len(rows) > _MOST_ROWS:
        times, firsts = Counter(row[1:] for row in rows), {row[1:]: row[0] for row in reversed(rows)}
        rows = [(firsts[how] + f" and {n - 1:,} more" * (n > 1), *how) for how, n in times.items()]
    shown = rows if whole else rows[:_MOST_ROWS]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        yield (
            "  "
            + "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True) if width).rstrip()
        )
    if len(rows) > len(shown):
        yield f"  and in {count(len(rows) - len(shown), 'other way')}; --all lists them"


def _where(one: Statement, presence: Presence) -> str:
    if one.bar is not None:
        return f"bar {one.bar}" + f", beat {one.beat:g}" * (one.beat != 1)
    return clock(one.onset) if presence.unit == "seconds" else f"{presence.unit[:-1]} {one.onset + 1:g}"


def _how(one: Statement) -> tuple[str, ...]:
    speed = f"x{one.time_ratio:.3g}" if one.time_ratio else ""
    changes = f" ({', '.join(one.changes)})" if one.changes else ""
    return shortened(one.part, 32), interval(one.transposition), speed, ", ".join(one.kinds) + changes
