import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from plangate.boundary import Boundary
from plangate.plan.document import parse, scalar
from plangate.plan.keys import BLOCKS
from plangate.plan.load import load_text
from plangate.plan.schema import json_schema, keys_of
from tests.plans import ROOT, TUNE

CELL = "cue_id: A\nhook:\n  head_cell: D4 F#4 A4 F#5 B4 A4\n"
SPELLINGS = [
    "D4 F#4 A4 F#5 B4 A4",
    "[62, 66, 69, 78, 71, 69]",
    "62 66 69 78 71 69",
    "[D4, F#4, A4, F#5, B4, A4]",
    "d4, gb4 | a4 r G♭5 | b4 R a4",
    "D4 G-4 A4 F♯5 71 A4",
    "\n    - D4\n    - F#4\n    - 69\n    - F#5 B4\n    - A4",
    "|\n    D4 F#4 A4 |\n    F#5 B4 A4",
]


def load(text):
    return load_text(text, Path("plans/a.yaml").absolute(), Boundary(Path.cwd()), "plans/a.yaml")


@pytest.mark.parametrize("typed", SPELLINGS)
def test_every_way_of_typing_notes(typed):
    text = f"cue_id: A\nhook:\n  head_cell: {typed}\n"
    cue = load(text)
    assert (list(cue.head_cell.pitches), cue.faults) == (TUNE, [])
    jsonschema.validate(YAML(typ="safe").load(text), json.loads(json_schema()))


def test_a_rest_takes_time():
    cue = load("cue_id: A\nhook: {head_cell: C4 r D4, durations: [1/2, 1, 0.25]}")
    assert (cue.head_cell.onsets, cue.head_cell.durations) == ((0, 1.5), (0.5, 0.25))


@pytest.mark.parametrize("typed", ["08", "1.10", "4e2", "no", "2024-01-01"])
def test_an_id_stays_as_typed(typed):
    assert load(CELL.replace(": A\n", f": {typed}\n")).id == typed


@pytest.mark.parametrize(
    "text",
    [
        CELL.replace("\n", "\r\n"),
        CELL.replace("\n", "\r"),
        f"---\n{CELL}...\n",
        f"%YAML 1.1\n---\n{CELL}---\n",
    ],
)
def test_files_as_they_are_saved(text):
    assert (list(load(text).head_cell.pitches), load(text).faults) == (TUNE, [])


def test_a_pipelines_own_keys_pass():
    extra = "  register: high\ntempo: 90\nnotes: keep it light\nprompt: {mood: calm}\nsource: v2\nbars: 32\n"
    assert load(CELL + extra).faults == []


def test_merge_keys_and_aliases():
    cue = load("base: &b {head_cell: D4 F#4 A4 F#5 B4 A4}\ncue_id: A\nhook:\n  <<: *b\n")
    assert (list(cue.head_cell.pitches), cue.faults) == (TUNE, [])


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        (CELL.replace("F#4", "F#"), 3, 17, "has no octave"),
        (CELL.replace("F#4", "F #4"), 3, 18, "starts a comment"),
        (CELL.replace("F#4", "H4"), 3, 17, "B natural"),
        (CELL.replace("F#4", "200"), 3, 17, "outside the MIDI range"),
        (CELL + "  durations: 1 1 1\n", 4, 14, "3 durations for 6"),
        (CELL + "  durations: 1 1 0 1 1 1\n", 4, 18, "not a duration"),
        (CELL.replace("head_cell", "headcell"), 3, 3, "Write `head_cell`"),
        (CELL.replace("cue_id", "Cue_ID"), 1, 1, "Write `cue_id`"),
        (CELL + "leitmotif_reference: []\n", 4, 1, "Write `leitmotif_references`"),
        (CELL + "parent_quotation: {parent: B}\n", 4, 1, "under `hook`"),
        (CELL + "  leitmotif_references: []\n", 4, 3, "at the top"),
        (CELL + "leitmotif_references:\n  - {partner: B, mood: x}\n", 5, 18, "not a key"),
        (CELL + "leitmotif_references:\n  - earned_at: x\n", 5, 5, "`partner` is missing"),
        (CELL + "cue_id: B\n", 4, 1, "given twice"),
        (CELL + "---\n" + CELL, 5, 1, "second plan"),
        (CELL + "melody: {score: gone.mid}\n", 4, 17, "no such file"),
        (CELL + "lyrics: gone.txt\n", 4, 9, "no such file"),
        (CELL.replace("  head", "\thead"), 3, 1, "tabs"),
        (CELL.replace("D4", "[D4"), 3, 14, "Close the bracket"),
        ("cue_id: A\n", 1, 1, "no melody"),
        ("", 1, 1, "empty"),
        ("- a\n", 1, 1, "not a plan"),
        ("a: &a [*a]\n", 1, 8, "anchor"),
        ("a: " + "[" * 5000, 1, 67, "nested"),
    ],
)
def test_a_fault_has_its_place_and_its_fix(text, line, column, words):
    faults = [(*fault.span[:2], words in f"{fault.message} {fault.fix}") for fault in load(text).faults]
    assert (line, column, True) in faults


def test_one_run_reports_every_fault_and_keeps_the_notes():
    cue = load(CELL + "  durations: x\ntheme_id: [a]\nleitmotif_references:\n  - {partner: B, notes: 0}\n")
    assert sorted(fault.span.line for fault in cue.faults) == [4, 5, 7]
    assert list(cue.head_cell.pitches) == TUNE


def test_an_alias_bomb_is_refused():
    rows = ["a0: &a0 [x, x]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))]
    [fault] = load("\n".join(rows)).faults
    assert "aliases" in fault.message


def test_shared_notes_are_marked_past_rests_and_line_ends():
    cue = load("cue_id: A\nhook:\n  head_cell: C4 r D4\n    E4 F4\n")
    assert [tuple(span) for span in cue.locate_notes(0, (1, 2)).marks] == [(3, 19, 3, 21), (4, 5, 4, 7)]


def test_the_stored_schema_is_current():
    assert (ROOT / "schemas/plan.schema.json").read_text(encoding="utf-8") == json_schema(), (
        "run `make schema`"
    )


def test_the_schema_accepts_every_shipped_plan_and_refuses_a_slip():
    validator = jsonschema.Draft202012Validator(json.loads(json_schema()))
    plans = [*ROOT.glob("fixtures/*/*.yaml"), *ROOT.glob("examples/*/plans/*.yaml")]
    assert len(plans) > 40
    assert [file.name for file in plans if not validator.is_valid(YAML(typ="safe").load(file))] == []
    assert not validator.is_valid({"cue_id": "A", "hook": {"head_cell": "D F#4"}})


@given(st.text(min_size=1))
def test_a_quoted_scalar_reads_back(text):
    assert YAML(typ="safe", pure=True).load(f"a: {scalar(text)}")["a"] == text
    assert parse(f"a: {scalar(text)}") == ({"a": text}, [])


KEYS = st.sampled_from([*(name for block in BLOCKS.values() for name in keys_of(block)), "<<", "other"])
SCALARS = st.one_of(
    st.none(), st.booleans(), st.integers(-2, 200), st.sampled_from(["C4 D4 r E4", "1/3", "", "A"])
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)
)


@given(st.dictionaries(KEYS, VALUES, max_size=6))
def test_any_shape_of_data_gives_a_cue_or_faults(data):
    cue = load(json.dumps(data, indent=1))
    assert cue.faults or cue.has_notes or not cue.plan.melodic


@given(st.integers(0, len(CELL)), st.integers(0, 4), st.text("[]{}:,#&*!|>'\"%-?\n\t 1A\\", max_size=6))
def test_any_slip_of_the_keys_is_placed_inside_the_file(at, cut, typed):
    text = CELL[:at] + typed + CELL[at + cut :]
    cue = load(text)
    assert cue.faults or cue.has_notes
    assert all(1 <= fault.span.line <= text.count("\n") + 2 for fault in cue.faults)


def test_json_as_python_writes_it():
    assert load(json.dumps({"cue_id": "Tune 🎵", "hook": {"head_cell": TUNE}}, indent="\t")).id == "Tune 🎵"


def test_scale_degrees_are_not_taken_for_midi_numbers():
    assert "scale degrees" in load("cue_id: A\nhook: {head_cell: 1 3 5 3 6}").faults[0].message
