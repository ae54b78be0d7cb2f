"""The leitmotif map: one HTML file that needs nothing outside itself.

The modules here work out what the page says. The files in page/ lay it out, draw it and play it.
"""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template

from plangate import __version__
from plangate.evidence import Evidence
from plangate.finding import Outcome
from plangate.plan.cue import Cue
from plangate.presence.types import Presence
from plangate.report.map.atlas import atlas_of

SIGN = r'\A<!doctype html>\s*<html lang="en" data-plangate-map>'

_STYLES = ("base", "views", "panel")
# The scripts are joined in this order into one module, so they share their top-level names.
_SCRIPTS = (
    "dom",
    "atlas",
    "player",
    "roll",
    "timeline",
    "clusters",
    "layout",
    "graph",
    "matrix",
    "themes",
    "lists",
    "panel",
    "main",
)


def render(
    evidence: Evidence, outcome: Outcome, written: Mapping[Cue, Presence], heard: Mapping[Cue, Presence]
) -> str:
    """`written` has the hooks' statements in the cues' notes, and `heard` those in their renders."""
    style = "".join(_source(f"{name}.css") for name in _STYLES)
    script = "".join(_source(f"{name}.js") for name in _SCRIPTS)
    data = json.dumps(_plain(atlas_of(evidence, outcome, written, heard)), separators=(",", ":"))
    return Template(_source("map.html")).substitute(
        version=__version__,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        # With no `<` in it, nothing that a plan says can end the element that holds it.
        data=data.replace("<", "\\u003c"),
    )


def _source(name: str) -> str:
    return (files(__name__) / "page" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _plain(value: object) -> object:
    if not isinstance(value, tuple | list):
        return value
    items = [_plain(item) for item in value]
    return dict(zip(value._fields, items, strict=True)) if hasattr(value, "_fields") else items
