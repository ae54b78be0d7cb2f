import json
import os
import re
from pathlib import Path

import jsonschema
import pytest

from plangate import Gate, report
from plangate.report import FORMATS, markdown
from tests.plans import OTHER, TUNE, files, plan, text, up

SLY = "x\n::error::y ##[group] \x1b[2J <b>|`[c4, e4](1)"


@pytest.fixture
def copy(write):
    write({"plans/a.yaml": "cue_id: A\nhook:\n  head_cell: C4 r D4 F#4 A4 F#5 B4 A4\n"})
    write(
        {
            "plans/b #1, 50%.yaml": text(plan("B", up(TUNE, 2))),
            "plans/c.yaml": text(plan("C", OTHER, {"partner": "A", "earned_at": "x"})),
        }
    )


def test_text_marks_the_notes_in_both_plans(copy, cli):
    out = cli("check").out
    assert "B shares 6 notes with A (up 2 semitones); none licensed" in out
    assert (
        " 3 |   head_cell: C4 r D4 F#4 A4 F#5 B4 A4\n   |                   ------------------- head cell, notes 2-7"
        in out
    )
    assert "\nleitmotif_references:\n  - partner: A\n" in out
    assert out.endswith("Failed: 1 error and 1 warning in 3 plans (3 pairs compared).\n")


def test_colour_changes_nothing_else_and_no_color_wins(copy, cli, monkeypatch):
    plain = cli("check").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    coloured = cli("check").out
    assert coloured != plain == re.sub("\x1b\\[[0-9;]*m", "", coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert cli("check").out == plain


def test_concise(copy, cli):
    assert cli("check", "--format", "concise").out.startswith(
        "plans/b #1, 50%.yaml:2:22: error[undeclared-reprise] B "
    )


def test_github_escapes_and_starts_from_the_repository(copy, cli, tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path / "plans")
    error, warning, _ = cli("check", "--format", "github").out.splitlines()
    assert error.startswith("::error file=plans/b #1%2C 50%25.yaml,line=2,endLine=2,col=22,")
    assert "%0Aleitmotif_references:%0A" in error
    assert warning.startswith("::warning file=plans/c.yaml,")


def test_sarif_links_the_other_plan(copy, cli):
    [run] = cli("check", "--format", "sarif").json["runs"]
    result = run["results"][0]
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == "plans/b%20%231%2C%2050%25.yaml"
    )
    assert "[plans/a.yaml](1)" in result["message"]["text"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]


def test_sarif_meets_its_schema(copy, cli):
    if not (schema := os.environ.get("SARIF_SCHEMA")):
        pytest.skip("set SARIF_SCHEMA to the SARIF 2.1.0 schema's file, as .ci/run does")
    jsonschema.validate(
        cli("check", "--format", "sarif").json, json.loads(Path(schema).read_text(encoding="utf-8"))
    )


def test_gitlab_keeps_equal_findings_apart(cli, write):
    write(files(plan("A", "D D E4")))
    first, second = cli("check", "--format", "gitlab").json
    assert first["fingerprint"] != second["fingerprint"]
    assert (first["check_name"], first["severity"]) == ("invalid-plan", "major")
    assert first["location"] == {"path": "plans/a.yaml", "lines": {"begin": 2}}


def test_markdown_stays_within_its_room(monkeypatch):
    outcome = Gate([plan(f"C{n}") for n in range(20)]).check(plan("NEW"))
    assert report.render("markdown", outcome).count("#### undeclared-reprise") == 20
    monkeypatch.setattr(markdown, "_MOST_BYTES", 1000)
    assert len(cut := report.render("markdown", outcome)) < 1200
    assert "more findings" in cut


@pytest.mark.parametrize("name", FORMATS)
def test_plan_text_stays_text(name, cli, write):
    write({"plans/::a\n::b.yaml": text(plan(SLY)), "plans/b.yaml": text(plan("::" + SLY))})
    out = cli("check", "--format", name).out
    assert "\x1b" not in out
    assert "##[" not in out
    assert len(re.findall(r"^\s*::", out, re.MULTILINE)) == (name == "github")
    if name == "json":
        assert SLY in json.loads(out)["findings"][0]["cues"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_report_replaces_only_an_earlier_one(name, copy, cli, tmp_path):
    for _ in range(2):
        done = cli("check", "--report", f"{name}=out/report")
        assert (done.code, "error[" in done.out) == (1, True)
    assert (tmp_path / "out/report").read_text() == cli("check", "--format", name).out
    assert cli("check", "--report", f"{name}=plans/a.yaml").code == 2
    assert (tmp_path / "plans/a.yaml").read_text().startswith("cue_id")
