"""The text of a drafted plan, with comments that say what to do next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from plangate.melody import Melody
from plangate.melody.notes import key_of, note_name
from plangate.plan.cue import describe
from plangate.plan.document import scalar
from plangate.wording import shortened

SCHEMA_NAME = "plan.schema.json"

_FLAGS = dict.fromkeys(("n", "no", "false", "0"), "false") | dict.fromkeys(
    ("y", "yes", "true", "1", "x"), "true"
)
_NUMBERS = {"notes", "tune", "part"}
_LONGEST_COMMENT = 1_000
_SHORTEST_REST = 1
_LONGEST_BEATS = 1_000
_HOW_TO_DECLARE = """\
# Where this cue brings back another's tune, declare it:
# leitmotif_references:
#   - partner: MAIN_THEME         # a cue_id, theme_id or theme_family
#     earned_at: act2.homecoming  # the story node that earns the return
#     notes: 6                    # how many notes are quoted; absent means the full theme
#     why: She sees the harbour again"""


def plan_text(cue_id: str, fields: Mapping[str, str], remarks: Sequence[str], hook_comment: str = "") -> str:
    """`fields` go by the names in `columns.HEADINGS`. A ValueError says why they can't be a plan."""

    def block(indent: str, **keys: str) -> list[str]:
        return [f"{indent}{key}: {_value(key, fields[name])}" for key, name in keys.items() if name in fields]

    lines = [f"# yaml-language-server: $schema={SCHEMA_NAME}", f"cue_id: {scalar(cue_id)}"]
    lines += block("", theme_id="theme_id", theme_family="theme_family", melodic="melodic")
    lines += map(_comment, remarks)
    hook = block("  ", head_cell="head_cell", durations="durations")
    if quotation := block("    ", parent="parent", notes="parent_notes"):
        hook += ["  parent_quotation:", *quotation]
    lines += ["", *([_comment(hook_comment)] if hook_comment else []), *(["hook:", *hook] if hook else [])]
    whole = {"notes": "melody", "durations": "melody_durations"}
    if melody := block("  ", **whole, score="score", tune="tune", part="part", bars="bars"):
        lines += ["", "melody:", *melody]
    if "score" in fields and "part" not in fields:
        lines.append("  # If `plangate melody` shows the wrong line for this score, add `part:` here.")
    lines += ["", *block("", lyrics="lyrics", render="render")]
    lines += ["", *_references(fields)] if "partner" in fields else ["", _HOW_TO_DECLARE]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def head_cell(melody: Melody, notes: range) -> tuple[dict[str, str], str]:
    """Those notes as a hook's fields, and a comment that says where they come from."""
    names, lengths = [], []
    key = key_of(melody.pitches[notes.start : notes.stop])
    for at in notes:
        names.append(note_name(melody.pitches[at], key))
        if melody.durations:
            held = melody.durations[at]
            gap = melody.onsets[at + 1] - melody.onsets[at] if at + 1 in notes else held
            # A short rest is articulation, and would only clutter the cell.
            rests = gap - held >= _SHORTEST_REST
            names += ["r"] if rests else []
            lengths += [held, gap - held] if rests else [gap]
    fields = {"head_cell": " ".join(names)} | (
        {"durations": " ".join(map(beats, lengths))} if lengths else {}
    )
    return fields, f"Proposed from {describe(melody, notes)}. Change it if another phrase is the hook."


def beats(length: float) -> str:
    """As a composer types it: 1, 0.75 or 1/3."""
    length = min(max(length, 1 / _LONGEST_BEATS), _LONGEST_BEATS)
    exact = Fraction(length).limit_denominator(48)
    if abs(exact - length) < 1e-6 and 16 % exact.denominator:
        return str(exact)
    return f"{round(length, 4):g}"


def _references(fields: Mapping[str, str]) -> Iterator[str]:
    """Several partners may share a cell. What goes with them is given once for all, or once for each."""
    partners = _items(fields["partner"])
    given = {}
    for key, name in (("earned_at", "earned_at"), ("notes", "quoted"), ("why", "why")):
        if name in fields:
            values = _items(fields[name]) if len(partners) > 1 and key != "why" else [fields[name]]
            if len(values) not in (1, len(partners)):
                raise ValueError(
                    f"`{key}` doesn't match the {len(partners)} partners. Give one, or one for each"
                )
            given[key] = values
    yield "leitmotif_references:"
    for at, partner in enumerate(partners):
        yield f"  - partner: {scalar(partner)}"
        yield from (f"    {key}: {_value(key, values[at % len(values)])}" for key, values in given.items())


def _items(cell: str) -> list[str]:
    return [item.strip() for item in re.split(r"[;,|\n]", cell) if item.strip()]


def _value(key: str, text: str) -> str:
    if key == "melodic":
        return _FLAGS.get(text.lower()) or scalar(text)
    if key == "durations" and re.fullmatch(r"[0-9./ ]+", text):
        return f"[{', '.join(text.split())}]"
    return text if key in _NUMBERS and re.fullmatch(r"[1-9][0-9]{0,8}", text) else scalar(text)


def _comment(text: str) -> str:
    return "# " + " ".join(
        "".join(c if c.isprintable() else " " for c in shortened(text, _LONGEST_COMMENT)).split()
    )
