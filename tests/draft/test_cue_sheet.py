import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.melody.makers import TUNE, tune_midi

CLEAN = "cue_id,theme_id,head_cell,durations\n08,SEA,D4 F#4 A4 B4,1 0.5 0.5 2\nno,,C4 G4 E4,\n"
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("0.5", "0,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "a BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "a separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title rows": "Harbour; the cue sheet,,,\nTitle:,Harbour,,\n\n" + CLEAN,
    "blank rows and columns": "".join(f",{row},,\n,,,,,,\n\n" for row in CLEAN.splitlines()),
    "other headings": CLEAN.replace(
        "cue_id,theme_id,head_cell,durations", "Cue #, THEME ,Notes,Rhythm (beats)"
    ),
    "a header on each page": CLEAN.replace("\nno", "\ncue_id,theme_id,head_cell,durations\nno"),
    "quoted cells": CLEAN.replace("D4 F#4 A4 B4", '"D4, F#4,\nA4, B4"').replace("no,,", '"no",-,'),
}


@pytest.mark.parametrize("form", SAVED)
def test_sheets_as_spreadsheets_save_them(cli, write, cues, form):
    write({"cues.csv": SAVED[form]})
    assert cli("init", "cues.csv").code == 0
    assert {
        name: (cue.plan.theme_id, cue.head_cell.pitches, cue.head_cell.durations)
        for name, cue in cues().items()
    } == {
        "08": ("SEA", (62, 66, 69, 71), (1, 0.5, 0.5, 2)),
        "no": (None, (60, 67, 64), ()),
    }
    assert "Drafted 0 plans" in cli("init", "cues.csv").out


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("B,C4 Q4,,", "`Q4` is not a note"),
        ("B,C4 D4,1 1 1,", "3 durations for 2 notes"),
        ("B,,,", "`B` has no melody"),
        (",C4 D4,,", "the row has no `cue_id`"),
        ("a,C4 D4,,", "line 2 has this id too"),
        ("B,,,gone.mid", "gone.mid can't be read: there is no such file"),
        ("B,,," + "x" * 300 + ".mid", "file name too long"),
        ('B,"C4 D4,,', "quotation mark"),
        ("B,C4,D4,E4,F4", "more cells than the header"),
    ],
)
def test_a_bad_row_is_reported_at_its_line_and_stops_no_other(cli, write, cues, row, cause):
    write({"cues.csv": f"cue_id,head_cell,durations,score\nA,C4 E4,1 2,\n\n{row}\nC,D4 G4,,\n"})
    done = cli("init", "cues.csv")
    assert (done.code, list(cues())) == (1, ["A", "C"])
    assert done.err.startswith("cues.csv:4: ")
    assert cause in done.err


def test_scores_are_found_from_the_sheet_and_give_head_cells(cli, write, cues):
    sheet = "Cue,MIDI file,Bars,Melodic\nA,scores\\a.mid,1-3,\nB,a.mid,,\nHarbour Night,,,\nDrums,,,No\n"
    write(
        {"music/cues.csv": sheet}
        | {f"music/scores/{name}.mid": tune_midi() for name in ("a", "harbour_night")}
    )
    assert cli("init", "music/cues.csv").code == 0
    drafted = cues()
    assert [len(drafted[name].melody.pitches) for name in ("A", "B", "Harbour Night", "Drums")] == [
        12,
        24,
        24,
        0,
    ]
    assert list(drafted["B"].head_cell.pitches[:6]) == TUNE[:6]


def test_declarations(cli, write, cues):
    write(
        {
            "c.tsv": "ID\tHook\tReprise of\tEarned at\tQuoted notes\tWhy\tParent\n"
            "A\tC4 G4\tB; C\tn1; n2\t6\tShe: home, #1\tP\n"
        }
    )
    cli("init", "c.tsv")
    cue = cues()["A"]
    declared = [(r.partner, r.earned_at, r.notes, r.why) for r in cue.plan.leitmotif_references]
    assert declared == [("B", "n1", 6, "She: home, #1"), ("C", "n2", 6, "She: home, #1")]
    assert cue.quotation.parent == "P"


def test_a_column_serves_the_key_that_its_row_gives(cli, write, cues):
    write({"cues.csv": "id,melody,durations,parent,quoted notes\nA,C4 G4,1 2,P,4\n"})
    cli("init", "cues.csv")
    assert (cues()["A"].melody.durations, cues()["A"].quotation.notes) == ((1, 2), 4)


def test_a_file_name_keeps_to_what_the_system_can_spell(cli, write, cues, monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    write({"cues.csv": "id,hook\nCafé,C4 G4\n"})
    cli("init", "cues.csv")
    assert cues()["Café"].file.name == "caf.yaml"


def test_other_columns_are_kept_as_comments_and_named(cli, write, cues):
    write({"cues.csv": 'Title,Cue ID,Hook,Notes,Bars\nDawn,../1M1,C4 G4,"slow\nmelodic: false",32\n'})
    assert "`Title`, `Notes` and `Bars`" in cli("init", "cues.csv").out
    assert "# Title: Dawn\n# Notes: slow melodic: false\n" in cues()["../1M1"].text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "no header row"),
        ("cue_id,hook\n", "names no cue"),
        ("cue_id,hook,Hook\nA,C4,D4\n", "two columns are headed `Hook`"),
        ("cue_id\ncafé\n".encode("cp1252"), "line 2 is not UTF-8"),
        ("cue_id\n" + "A\n" * 20_001, "limit of 20,000 rows"),
    ],
    ids=range(5),
)
def test_a_sheet_that_cannot_be_read(cli, write, content, cause):
    write({"cues.csv": content})
    done = cli("init", "cues.csv")
    assert (done.code, cause in done.err) == (2, True)


CELLS = st.sampled_from(
    ["", "A", "null", "C4 E4 D4 G4", "1 1 1 1", "a.mid", "1-2", "2", "no", '"', ";", "x.txt"]
)
HEADINGS = [
    "hook",
    "rhythm",
    "score",
    "bars",
    "part",
    "melody",
    "melodic",
    "partner",
    "node",
    "parent",
    "lyrics",
]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(HEADINGS), max_size=3, unique=True),
    st.lists(st.lists(CELLS | st.text(max_size=4), max_size=4), max_size=5),
)
def test_whatever_is_drafted_is_sound(cli, write, cues, tmp_path, headings, rows):
    shutil.rmtree(tmp_path / "plans", ignore_errors=True)
    table = [
        ["id", "head_cell", *headings],
        ["Z", "C4 D4"],
        *([row[0], "C4 D4", *row[1:]] for row in rows if row),
    ]
    write({"cues.csv": "\n".join(map(",".join, table)), "a.mid": tune_midi()})
    if cli("init", "cues.csv").code != 2:
        assert "Z" in cues()
