"""The schema of a plan. A field's description is what an editor shows for it."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from plangate.plan.values import (
    Bars,
    Count,
    Durations,
    File,
    Flag,
    Name,
    Notes,
    OneOrMany,
    OptionalName,
    Part,
    Stated,
    Text,
)

# Only the whole plan is ever validated, so its blocks need no validators of their own.
_CLOSED = ConfigDict(extra="forbid", defer_build=True)
_OPEN = ConfigDict(defer_build=True)

_NOTES = "Names with an octave (F#4, Bb3; C4 is 60) or MIDI numbers, as a list or one string. r is a rest."
_DURATIONS = "Beats, one for each note and rest. 1/3 is fine."
_QUOTED = "How many notes are quoted. Absent means the full theme."


class Quotation(BaseModel):
    """The theme that this hook is built on."""

    model_config = _CLOSED
    parent: Stated = Field(description="The theme or cue that is quoted. It need not have a plan.")
    notes: Count = Field(None, description=_QUOTED)


class Hook(BaseModel):
    """The phrase by which a listener knows this cue."""

    model_config = _OPEN
    head_cell: Notes = Field(None, description=_NOTES)
    durations: Durations = Field(None, description=_DURATIONS)
    parent_quotation: Quotation | None = None


class WholeMelody(BaseModel):
    """The whole cue: either `notes` or a `score`."""

    model_config = _CLOSED
    notes: Notes = Field(None, description=_NOTES)
    durations: Durations = Field(None, description=_DURATIONS)
    score: File = Field(None, description="A MIDI, MusicXML, ABC or kern file, relative to the plan.")
    part: Part = Field(
        None, description="The part that has the tune, by name or number. Absent means find it."
    )
    bars: Bars = Field(None, description="The bars to read, as in 17-20.")
    tune: Count = Field(None, description="The tune's number in an ABC book.")


class Reference(BaseModel):
    """A declared reprise: whose tune returns, and what earns it."""

    model_config = _CLOSED
    partner: Name = Field(description="The cue_id, theme_id or theme_family whose tune returns.")
    earned_at: OptionalName = Field(None, description="The story node that earns the return. Required.")
    notes: Count = Field(None, description=_QUOTED)
    why: Text = Field(None, description="Where the story calls for it.")


class ClearedUse(BaseModel):
    """A source in the reference catalogue that this cue may use."""

    model_config = _CLOSED
    source: Name = Field(description="The reference's file, as the finding names it.")
    licence: Stated = Field(description="The right that you hold: a contract, a licence, or public domain.")


class Plan(BaseModel):
    """One cue of a soundtrack. Keys that plangate doesn't know belong to your pipeline, and pass."""

    model_config = _OPEN
    cue_id: Name = Field(description="This cue's name. No two plans share one.")
    theme_id: OptionalName = Field(None, description="The theme that this cue states. It licenses nothing.")
    theme_family: OptionalName = Field(
        None, description="Licenses mode, instruments and rhythm; never notes."
    )
    melodic: Flag = Field(True, description="false for a cue with no tune, such as drums or a drone.")
    hook: Hook | None = None
    melody: WholeMelody | None = None
    leitmotif_references: Annotated[list[Reference], OneOrMany] = Field(
        default=[], description="The tunes of other cues that return in this one."
    )
    cleared_uses: Annotated[list[ClearedUse], OneOrMany] = Field(
        default=[], description="The catalogue's material that this cue has the right to use."
    )
    lyrics: File = Field(None, description="A .txt or .lrc file, relative to the plan.")
    render: File = Field(None, description="The cue's audio, relative to the plan. Only `listen` reads it.")


def json_schema() -> str:
    import json

    schema: dict[str, Any] = Plan.model_json_schema()
    for name in ("leitmotif_references", "cleared_uses"):
        field = schema["properties"][name]
        many = {"type": [field.pop("type"), "null"], "items": field.pop("items")}
        field["anyOf"] = [many, many["items"]]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | schema | {"title": "plangate cue plan"}, indent=2) + "\n"
