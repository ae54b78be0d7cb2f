"""A plan's text to a Plan. Every fault is reported, and all that is sound is kept."""

import copy
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import ErrorDetails, ValidationError

from plangate.plan.document import Fault, Keys, NotYamlError, parse, places_in
from plangate.plan.entries import NOTE_KEYS, entry_spans, lost_sharps
from plangate.plan.keys import BLOCKS, block_of, stray_keys, unknown_key
from plangate.plan.schema import Plan, keys_of, plan_from
from plangate.plan.values import STAND_IN
from plangate.source import Span
from plangate.wording import count, shortened

NO_MELODY = "the plan has no melody"
MOST_FAULTS = 50

_EXAMPLES = {
    "cue_id": "cue_id: HARBOUR_NIGHT",
    "hook": "hook: {head_cell: D4 F#4 A4 F#5}",
    "melody": "melody: {score: cue.mid}` or `melody: {notes: D4 F#4 A4 F#5}",
    "parent_quotation": "parent_quotation: {parent: MAIN_THEME, notes: 4}",
    "parent": "parent: MAIN_THEME",
    "leitmotif_references": "- {partner: HARBOUR_DAY, earned_at: act2.homecoming}",
    "partner": "partner: HARBOUR_DAY",
    "cleared_uses": "- {source: greensleeves.abc, licence: public domain}",
    "source": "source: greensleeves.abc",
    "licence": "licence: public domain",
}


class Validated(NamedTuple):
    plan: Plan
    faults: tuple[Fault, ...] = ()
    named: bool = True
    """Whether the id is the plan's own, not its file's name."""
    broken: frozenset[Keys] = frozenset()
    """The keys whose values were dropped."""


def validate(text: str, stand_in_id: str) -> Validated:
    try:
        data, faults = parse(text)
    except NotYamlError as error:
        return unreadable(error.fault, stand_in_id, text)
    if not isinstance(data, dict):
        message = "the file is empty" if data is None else "the file is not a plan: it has no keys"
        fix = "A plan is one cue, and starts with `cue_id:`. List any other file under `exclude` in plangate.toml."
        return unreadable(Fault(places_in(text).span(()), message, fix), stand_in_id)
    strays = list(stray_keys(data))
    faults += [Fault(places_in(text).at(keys).key, message, fix) for keys, message, fix in strays]
    sharps = dict(lost_sharps(text))
    faults += sharps.values()
    broken = set(sharps)
    plan = None
    try:
        plan = plan_from(data)
    except ValidationError as error:
        problems = error.errors(include_url=False)
        renamed = " ".join(fix for *_, fix in strays) + " ".join(_advice_on_keys(problems))
        for problem in problems:
            broken.add(_field(problem["loc"]))
            # A misspelt key is one fault, not a missing key as well.
            explained = problem["type"] == "missing" and f"Write `{problem['loc'][-1]}`" in renamed
            if not explained and problem["loc"][:2] not in sharps and len(faults) <= MOST_FAULTS:
                faults.append(_fault(problem, text))
    if plan is None or broken:
        plan = plan_from(_without(data, broken, stand_in_id))
    for keys, message, fix in _conflicts(plan, broken):
        faults.append(Fault(places_in(text).span(keys), message, fix))
    if plan.melodic and not _has_melody(plan) and not any(keys[0] in ("hook", "melody") for keys in broken):
        if not any(re.search("`(hook|head_cell|melody|melodic)`", fix) for *_, fix in strays):
            fix = "Add `head_cell` under `hook`, or a `melody`. If the cue has no tune, say `melodic: false`."
            faults.append(Fault(places_in(text).span(("hook",)), NO_MELODY, fix))
        broken.add(("hook",))
    if len(faults) > MOST_FAULTS:
        faults[MOST_FAULTS:] = [Fault(faults[MOST_FAULTS].span, "there are more faults", "Mend these first.")]
    return Validated(plan, tuple(faults), ("cue_id",) not in broken, frozenset(broken))


def unreadable(fault: Fault, stand_in_id: str, text: str = "") -> Validated:
    # Keeping the id spares each plan that names this one an `unknown-partner` of its own.
    found = re.search(r"^cue_id: +[\"']?([\w.-]{1,200})[\"']? *(#|$)", text, re.MULTILINE)
    plan = plan_from({"cue_id": found[1] if found else stand_in_id})
    return Validated(plan, (fault,), bool(found), frozenset(NOTE_KEYS))


def _advice_on_keys(problems: list[ErrorDetails]) -> Iterator[str]:
    for problem in problems[:MOST_FAULTS]:
        if problem["type"] == "extra_forbidden":
            yield unknown_key(str(problem["loc"][-1]), block_of(problem["loc"][:-1]))[1]


def _field(keys: Keys) -> Keys:
    """One bad entry spoils its line of notes, but one bad declaration doesn't spoil the list."""
    return keys[:2] if keys[0] in ("hook", "melody") and isinstance(keys[-1], int) else keys


def _fault(problem: ErrorDetails, text: str) -> Fault:
    keys, places = problem["loc"], places_in(text)
    name = block_of(keys)[-1]
    if problem["type"] == "extra_forbidden":
        return Fault(places.at(keys).key, *unknown_key(name, block_of(keys[:-1])))
    if problem["type"] == "missing":
        return Fault(places.span(keys), f"`{name}` is missing", f"Add it, as in `{_EXAMPLES[name]}`.")
    if problem["type"] != "value_error":
        return Fault(places.span(keys), f"`{name}` must hold keys", f"Write it as in `{_EXAMPLES[name]}`.")
    cause, _, fix = str(problem["ctx"]["error"]).rpartition(". ")
    span: Span = places.span(keys)
    if _field(keys) != keys and isinstance(entry := keys[-1], int):
        spans = entry_spans(text, _field(keys))
        span = Span(*spans[entry]) if entry < len(spans) else span
    else:
        cause = cause.replace("this", f"`{name}`", 1)
    return Fault(span, shortened(cause, 200), f"{fix}.")


def _without(data: dict[str, Any], broken: set[Keys], stand_in_id: str) -> dict[str, Any]:
    """The data less its faults. A required name gets a stand-in, so that declarations keep their positions."""
    data = dict(data)
    for keys in sorted(broken, key=len, reverse=True):
        holder: Any = data
        for key in keys[:-1]:
            # Copied on the way down: an alias may have put the same block in two places.
            inner = copy.copy(holder[key])
            listed = key in ("leitmotif_references", "cleared_uses") and isinstance(inner, dict)
            holder[key] = [inner] if listed else inner
            holder = holder[key]
        if isinstance(keys[-1], int):
            holder[keys[-1]] = dict.fromkeys(_required(keys), STAND_IN)
        elif keys[-1] in _required(keys[:-1]):
            holder[keys[-1]] = stand_in_id if keys == ("cue_id",) else STAND_IN
        else:
            holder.pop(keys[-1], None)
    return data


def _required(block: Keys) -> list[str]:
    return [name for name, required in keys_of(BLOCKS[block_of(block)]).items() if required]


def _conflicts(plan: Plan, broken: set[Keys]) -> Iterator[tuple[Keys, str, str]]:
    """Faults between two keys. Durations that don't fit are dropped, so that the notes are still compared."""
    for (block, key), typed in zip(NOTE_KEYS, (plan.hook, plan.melody), strict=True):
        if typed is None or typed.durations is None:
            continue
        notes = getattr(typed, str(key))
        if notes is None and (block, key) not in broken:
            yield (
                (block, "durations"),
                f"there are durations but no `{key}`",
                "Add the notes, or remove these.",
            )
        elif notes is not None and len(notes) != len(typed.durations):
            message = (
                f"there are {count(len(typed.durations), 'duration')} for {len(notes):,} notes and rests"
            )
            yield (
                (block, "durations"),
                message,
                "Give one for each, with a point in a fraction (1.5, not 1,5).",
            )
            typed.durations = None
    if (melody := plan.melody) is None or any(keys[0] == "melody" for keys in broken):
        return
    if melody.notes and melody.score:
        yield ("melody", "score"), "`melody` has both `notes` and a `score`", "Keep one of them."
    for key in ("part", "bars", "tune"):
        if getattr(melody, key) is not None and not melody.score:
            yield ("melody", key), f"`{key}` narrows a score, but there is none", "Add `score`, or remove it."


def _has_melody(plan: Plan) -> bool:
    return bool(
        (plan.hook and plan.hook.head_cell) or (plan.melody and (plan.melody.notes or plan.melody.score))
    )
