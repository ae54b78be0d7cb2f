"""A hook's statements, as the page draws and lists them."""

from plangate.presence.types import Presence, Statement
from plangate.report.map.types import Block, Timeline
from plangate.wording import clock, count, manner


def timeline_of(source: str, presence: Presence) -> Timeline:
    length, unit = presence.length, presence.unit
    blocks = [
        Block(round(one.onset, 3), round(one.end, 3), one.transformed, _where(one, unit), _how(one))
        for one in presence.statements
    ]
    whole = clock(length) if unit == "seconds" else count(round(length), unit.removesuffix("s"))
    return Timeline(f"In the {source}: {_in_brief(presence)}", round(length, 3), whole, blocks)


def _where(statement: Statement, unit: str) -> str:
    if statement.bar is not None:
        return f"Bar {statement.bar}"
    if unit == "seconds":
        return clock(statement.onset)
    return f"{unit.removesuffix('s').title()} {round(statement.onset + 1, 2):g}"


def _how(statement: Statement) -> str:
    shift, ratio = statement.transposition, statement.time_ratio
    moved = manner(shift, ratio and round(ratio, 2)) if shift or ratio not in (None, 1) else ""
    facts = statement.part, ", ".join(statement.kinds), moved, ", ".join(statement.changes)
    return " · ".join(filter(None, facts))


def _in_brief(presence: Presence) -> str:
    if not presence.returns:
        return "stated once" if presence.statements else "not stated"
    rate = presence.returns_per_minute
    facts = [count(len(presence.returns), "return"), f"{presence.transformed_share:.0%} transformed"]
    return ", ".join([*facts, f"{rate:.1f} a minute"] if rate else facts)
