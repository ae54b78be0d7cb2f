import json

import pytest

from tests.plans import LONG, OTHER, THIRD, TUNE, files, found, plan, text, up

NAME = "plangate-baseline.json"


@pytest.fixture
def entries(tmp_path):
    return lambda: json.loads((tmp_path / NAME).read_text())["accepted"]


@pytest.fixture
def accepted(cli, write):
    write(files(plan("A", LONG), plan("B", [*LONG[:8], 40])))
    assert cli("baseline", "plans").code == 0


def test_check_finds_it_and_counts_what_is_hidden(accepted, cli, tmp_path, monkeypatch):
    assert "1 finding hidden by the baseline" in cli("check", "--strict").out
    monkeypatch.chdir(tmp_path / "plans")
    assert cli("check", "b.yaml", "--strict").code == 0


def test_it_survives_moves_renames_and_a_new_key(accepted, cli, write, tmp_path):
    (tmp_path / "plans/b.yaml").unlink()
    write({"plans/act2/0.yaml": "# moved\n\n" + text(plan("B", up([*LONG[:8], 40], 3)))})
    assert cli("check", "--strict").code == 0


def test_it_fires_when_the_passage_grows(accepted, check):
    assert found(check(plan("B", LONG))) == [("stale-baseline", "A", "B"), ("undeclared-reprise", "A", "B")]


def test_it_fires_when_a_third_cue_takes_it(accepted, check):
    assert found(check(plan("C", LONG[:8]))) == [
        ("undeclared-reprise", "A", "C"),
        ("undeclared-reprise", "B", "C"),
    ]


def test_a_stale_entry_is_told_and_pruned(accepted, check, cli, entries):
    done = check(plan("B", OTHER), plan("C"), plan("D"))
    stale = done.json["findings"][0]
    assert (stale["rule"], stale["path"], stale["line"]) == ("stale-baseline", NAME, 5)
    cli("baseline", "--prune")
    assert entries() == []


def test_an_entry_is_kept_while_its_plan_cannot_be_read(accepted, cli, write, entries):
    write({"plans/b.yaml": "["})
    cli("baseline", "--prune")
    assert len(entries()) == 1


def test_one_finding_with_a_reason_that_later_runs_keep(cli, write, entries):
    write(files(plan("A"), plan("B"), plan("C", THIRD), plan("D", THIRD)))
    assert cli("baseline", "--pair", "D", "C", "--reason", "Première").code == 0
    [left] = cli("check", "--format", "json").json["findings"]
    cli("baseline", "--finding", left["fingerprint"])
    cli("baseline", "plans/a.yaml")
    assert [(entry["cues"], entry.get("reason")) for entry in entries()] == [
        (["A", "B"], None),
        (["C", "D"], "Première"),
    ]
    cli("baseline", "--pair", "A", "B", "--reason", "Later")
    assert [entry["reason"] for entry in entries()] == ["Later", "Première"]
    assert cli("baseline", "--pair", "A", "C").code == 2


def test_an_invalid_plan_is_never_accepted(cli, write):
    write(files(plan("A"), plan("B", "D F#")))
    assert cli("baseline").code == cli("check").code == 1


def test_a_crowd_outlives_its_senior_cue_but_takes_no_newcomer(check, cli, tmp_path):
    check(*(plan(f"C{n:02}") for n in range(60)))
    cli("baseline")
    assert check().code == 0
    assert check(arguments=["plans/c00.yaml"]).code == check(arguments=["plans/c30.yaml"]).code == 0
    (tmp_path / "plans/c00.yaml").unlink()
    assert check().code == 0
    assert found(check(plan("NEW", TUNE))) == [("undeclared-reprise", "C01", "NEW")]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "Upgrade plangate"),
        ('"rule"', '"note": "mine", "rule"', f"{NAME}:5: entry 1"),
        ("C4", "C", "no octave"),
        ("\n  ]", "\n=======\n  ]", "merge conflict"),
    ],
)
def test_a_damaged_baseline_stops_the_run_and_is_left_alone(old, new, words, accepted, cli, tmp_path):
    damaged = (tmp_path / NAME).read_text().replace(old, new, 1)
    (tmp_path / NAME).write_text(damaged)
    for done in (cli("check"), cli("baseline")):
        assert done.code == 2
        assert words in done.err
    assert (tmp_path / NAME).read_text() == damaged
