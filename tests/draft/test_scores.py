import json
import os

import jsonschema
import pytest
from ruamel.yaml import YAML

from tests.melody.makers import OTHER_TUNE, TUNE, abc, tune_midi


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_plan_has_its_score_a_head_cell_and_a_schema_that_works_offline(cli, write, cues, tmp_path):
    write({"scores/harbour night.mid": tune_midi()})
    assert cli("init", "scores", "--out", "plans").code == 0
    cue = cues()["HARBOUR_NIGHT"]
    assert list(cue.melody.pitches) == TUNE * 2
    size = len(cue.head_cell.pitches)
    assert cue.head_cell[:3] == tuple(column[:size] for column in cue.melody[:3])
    schema = tmp_path / "plans" / cue.text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    jsonschema.validate(YAML(typ="safe").load(cue.text), json.loads(schema.read_text()))


def test_any_file_names_give_sound_plans(cli, write, cues):
    names = [
        "08",
        "no",
        "null",
        "1e3",
        "Cue #1",
        "cue 1",
        "C#",
        "C",
        "é",
        "e\u0301",
        "港の夜",
        "___",
        "a: b",
        " x",
    ]
    names += [
        'it\'s "so"',
        "CON",
        "act1/theme",
        "act2/theme",
        "act1 theme",
        "theme",
        "n" * 240,
        "plan.schema",
    ]
    write({f"scores/{name}.mid": tune_midi() for name in names} | {"scores/08.abc": abc("CEDG|FEAG|")})
    assert cli("init", "scores").code == 0
    drafted = cues()
    assert len({cue.plan.melody.score for cue in drafted.values()}) == len(names) + 1
    assert {"08_MID", "NO", "ACT2_THEME", "港の夜"} <= drafted.keys()
    assert cli("init", "scores").out.endswith(f"kept {len(names) + 1} existing plans.\n")


@pytest.mark.parametrize("name", ["a\\b.mid", "a\nb.mid", os.fsdecode(b"caf\xe9.mid")])
def test_a_name_that_no_plan_can_hold_is_reported(cli, write, cues, name):
    write({f"scores/{name}": tune_midi(), "scores/good.mid": tune_midi()})
    done = cli("init", "scores")
    assert (done.code, "Rename it" in done.err, list(cues())) == (1, True, ["GOOD"])


def test_a_second_run_drafts_only_what_is_new(cli, write, cues, tmp_path):
    write({"scores/b/theme.mid": tune_midi()})
    cli("init", "scores")
    plan = (tmp_path / "plans/theme.yaml").rename(tmp_path / "plans/mine.yml")
    plan.write_text(plan.read_text().replace("cue_id: THEME", "cue_id: MAIN"))
    before = snapshot(tmp_path / "plans")
    write({"scores/a/theme.mid": tune_midi(OTHER_TUNE)})
    assert cli("init", "scores").code == 0
    assert before.items() < snapshot(tmp_path / "plans").items()
    assert set(cues()) == {"MAIN", "A_THEME"}


@pytest.mark.parametrize("text", ["cue_id: X\nhook: {head_cell: C4 D4 G4 E4}\n", "not: [yaml", b"\xff"])
def test_a_plan_of_the_same_name_is_kept_and_not_doubled(cli, write, tmp_path, text):
    write({"scores/theme.mid": tune_midi(), "plans/theme.yaml": text, "plans/plan.schema.json": "{}"})
    before = snapshot(tmp_path / "plans")
    assert "doesn't name scores/theme.mid" in cli("init", "scores").out
    assert snapshot(tmp_path / "plans") == before


def test_one_bad_file_does_not_stop_the_rest(cli, write, cues):
    write({"scores/a.mid": tune_midi()[:-9], "scores/b.mid": tune_midi()})
    done = cli("init", "scores")
    assert (done.code, list(cues())) == (1, ["B"])
    assert done.err == "scores/a.mid: the score can't be read: the MIDI file is cut short; export it again\n"


def test_each_tune_of_a_book_gets_a_plan(cli, write, cues):
    write(
        {
            "book.abc": "".join(
                abc(body, number=n) for n, body in [(1, "C4|"), (5, "D4|"), (6, "E4|"), (6, "F4|")]
            )
        }
    )
    assert "2 tunes are X:6" in cli("init", "book.abc").err
    assert {name: cue.melody.pitches for name, cue in cues().items()} == {"BOOK_1": (60,), "BOOK_5": (62,)}


def test_plans_in_a_linked_folder_find_their_scores(cli, write, cues, tmp_path):
    write({"scores/a.mid": tune_midi(), "deep/down/.keep": ""})
    (tmp_path / "plans").symlink_to("deep/down")
    cli("init", "scores")
    assert list(cues()) == ["A"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "does not exist"),
        (["empty"], "holds no scores"),
        (["cues.xlsx"], "a cue sheet as CSV"),
        (["a.mid", "--out", "cues.xlsx"], "is not a folder"),
    ],
)
def test_what_stops_a_run(cli, write, tmp_path, arguments, cause):
    write({"empty/.keep": "", "cues.xlsx": "PK", "a.mid": tune_midi()})
    done = cli("init", *arguments)
    assert (done.code, cause in done.err, (tmp_path / "plans").exists()) == (2, True, False)
