"""The schema of a plan. A field's docstring is what an editor shows for it.

The blocks are dataclasses with pydantic's annotations. pydantic makes the JSON Schema from them, but a run hands
them straight to its core: importing the rest of pydantic would be a quarter of a small project's time.
"""

import dataclasses
import functools
from dataclasses import dataclass, field
from typing import Any, ClassVar, get_args, get_origin

from pydantic_core import SchemaValidator, core_schema

from plangate.plan.values import (
    Bars,
    Count,
    Durations,
    File,
    Flag,
    Kind,
    Name,
    Notes,
    OptionalName,
    Part,
    Stated,
    Text,
    one_or_many,
)


class _Closed:
    __pydantic_config__: ClassVar = {"extra": "forbid", "use_attribute_docstrings": True}


class _Open:
    """Keys that are not ours belong to the user's pipeline."""

    __pydantic_config__: ClassVar = {"extra": "ignore", "use_attribute_docstrings": True}


@dataclass
class Quotation(_Closed):
    """The theme that this hook is built on."""

    parent: Stated
    """The theme or cue that is quoted. It need not have a plan."""
    notes: Count = None
    """How many notes are quoted. Absent means the full theme."""


@dataclass
class Hook(_Open):
    """The phrase by which a listener knows this cue."""

    head_cell: Notes = None
    """Names with an octave (F#4, Bb3; C4 is 60) or MIDI numbers, as a list or one string. r is a rest."""
    durations: Durations = None
    """Beats, one for each note and rest. 1/3 is fine."""
    parent_quotation: Quotation | None = None


@dataclass
class WholeMelody(_Closed):
    """The whole cue: either `notes` or a `score`."""

    notes: Notes = None
    """Written as a head cell is: names with an octave, or MIDI numbers."""
    durations: Durations = None
    """Beats, one for each note and rest. 1/3 is fine."""
    score: File = None
    """A MIDI, MusicXML, ABC or kern file, relative to the plan."""
    part: Part = None
    """The part that has the tune, by name or number. Absent means find it."""
    bars: Bars = None
    """The bars to read, as in 17-20."""
    tune: Count = None
    """The tune's number in an ABC book."""


@dataclass
class Reference(_Closed):
    """A declared reprise: whose tune returns, and what earns it."""

    partner: Name
    """The cue_id, theme_id or theme_family whose tune returns."""
    earned_at: OptionalName = None
    """The story node that earns the return. Required."""
    notes: Count = None
    """How many notes are quoted. Absent means the full theme."""
    why: Text = None
    """Where the story calls for it."""


@dataclass
class ClearedUse(_Closed):
    """A source in the reference catalogue that this cue may use."""

    source: Name
    """The reference's file, as the finding names it."""
    licence: Stated
    """The right that you hold: a contract, a licence, or public domain."""


@dataclass
class Plan(_Open):
    """One cue of a soundtrack. Keys that plangate doesn't know belong to your pipeline, and pass."""

    cue_id: Name
    """This cue's name. No two plans share one."""
    theme_id: OptionalName = None
    """The theme that this cue states. It licenses nothing."""
    theme_family: OptionalName = None
    """Licenses mode, instruments and rhythm; never notes."""
    melodic: Flag = True
    """false for a cue with no tune, such as drums or a drone."""
    hook: Hook | None = None
    melody: WholeMelody | None = None
    leitmotif_references: list[Reference] = field(default_factory=list)
    """The tunes of other cues that return in this one."""
    cleared_uses: list[ClearedUse] = field(default_factory=list)
    """The catalogue's material that this cue has the right to use."""
    lyrics: File = None
    """A .txt or .lrc file, relative to the plan."""
    render: File = None
    """The cue's audio, relative to the plan. Only `listen` reads it."""


@functools.cache
def keys_of(block: type) -> dict[str, bool]:
    """A block's keys, and whether each is required."""
    absent = dataclasses.MISSING
    return {key.name: key.default is key.default_factory is absent for key in dataclasses.fields(block)}


def _block(block: Any) -> core_schema.CoreSchema:
    fields = {
        name: core_schema.typed_dict_field(_value(block.__annotations__[name]), required=required)
        for name, required in keys_of(block).items()
    }
    keys = core_schema.typed_dict_schema(fields, extra_behavior=block.__pydantic_config__["extra"])
    return core_schema.no_info_after_validator_function(lambda values: block(**values), keys)


def _value(annotation: Any) -> core_schema.CoreSchema:
    inner, *marks = get_args(annotation)
    if get_origin(annotation) is list:
        return core_schema.no_info_before_validator_function(
            one_or_many, core_schema.list_schema(_block(inner))
        )
    return marks[0].reading if isinstance(marks[0], Kind) else core_schema.nullable_schema(_block(inner))


_VALIDATOR = SchemaValidator(_block(Plan))


def plan_from(data: object) -> Plan:
    """Raises pydantic's ValidationError, with every fault."""
    plan: Plan = _VALIDATOR.validate_python(data)
    return plan


def json_schema() -> str:
    import json

    from pydantic import TypeAdapter

    schema = TypeAdapter(Plan).json_schema()
    for name in ("leitmotif_references", "cleared_uses"):
        key = schema["properties"][name]
        many = {"type": [key.pop("type"), "null"], "items": key.pop("items")}
        key["anyOf"] = [many, many["items"]]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | schema | {"title": "plangate cue plan"}, indent=2) + "\n"
