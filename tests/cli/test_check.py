import os
import random

import pytest

from plangate.plan import kept
from plangate.plan.validate import validate
from plangate.reuse import sharing
from tests.plans import LONG, OTHER, THIRD, TUNE, commit, files, found, git, needs_git, plan, ref, text, up

COPY = [("undeclared-reprise", "A", "B")]


def test_the_json_contract(check):
    done = check(plan("A"), plan("B"), {"cue_id": "DRUMS", "melodic": False})
    assert done.code == 1
    assert (
        done.json["summary"].items()
        >= {"plans": 3, "pairs": 1, "errors": 1, "warnings": 0, "unmelodic": 1}.items()
    )
    [finding] = done.json["findings"]
    wanted = {"severity": "error", "path": "plans/b.yaml", "line": 2, "column": 22, "cues": ["B", "A"]}
    assert (
        finding.items()
        >= (wanted | {"shared_notes": 6, "licensed_notes": 0, "licence": "none", "excess": 3}).items()
    )
    assert finding["related"]["path"] == "plans/a.yaml"


@pytest.mark.parametrize("name", ["a", "b"])
def test_one_file_meets_its_project_and_gets_the_finding(name, check):
    done = check(plan("A"), plan("B"), plan("C", LONG), plan("D", LONG), arguments=[f"plans/{name}.yaml"])
    assert found(done) == COPY
    assert done.json["findings"][0]["path"] == f"plans/{name}.yaml"


@pytest.mark.parametrize(
    ("first", "second", "config"),
    [
        ("plans/act1", "plans/act2", ""),
        ("cues", "cues", ""),
        ("one", "two", 'paths = ["one", "two"]'),
        ("plans", "new", ""),
    ],
)
def test_where_the_rest_of_a_project_is(first, second, config, cli, write):
    write(files(plan("A"), folder=first) | files(plan("B"), folder=second) | {"plangate.toml": config})
    assert found(cli("check", f"{second}/b.yaml", "--format", "json")) == COPY


def test_a_lone_file_does_not_pass(cli, write):
    write(files(plan("A"), folder="loose"))
    done = cli("check", "loose/a.yaml")
    assert done.code == 2
    assert "compared with nothing" in done.err


def test_one_file_does_not_pass_beside_a_plan_that_cannot_be_read(check, write):
    write({"plans/a.yaml": b"cue_id: A\n\xff"})
    assert found(check(plan("B"), arguments=["plans/b.yaml"])) == [("invalid-plan", "a")]


@pytest.mark.parametrize(
    "arguments", [["gone"], ["empty"], ["--format", "xml"], ["--report", "x"], ["--config", "gone"], []]
)
def test_exit_2_when_it_cannot_run(arguments, cli, write):
    write({"empty/readme.txt": ""})
    done = cli("check", *arguments)
    assert (done.code, done.out) == (2, "")
    assert done.err


def test_every_ending_in_any_case_and_no_other_json(cli, write):
    write(
        {
            "plans/a.YML": text(plan("A")),
            "plans/deep/b.json": '{"cue_id": "B", "hook": {"head_cell": [62, 66, 69, 78, 71, 69]}}',
        }
    )
    write({"plans/settings.json": '{"gain": 3}', "plans/._a.yaml": b"\0"})
    assert found(cli("check", "--format", "json")) == COPY


def test_strict_fails_on_a_warning(check):
    plans = plan("A"), plan("B", TUNE, {"partner": "A", "earned_at": "x"})
    assert (check(*plans).code, check(*plans, arguments=["--strict"]).code) == (0, 1)


@pytest.mark.parametrize(
    ("name", "config", "code", "findings"),
    [
        ("plangate.toml", '[rules]\nundeclared-reprise = "warning"', 0, 1),
        ("plangate.toml", 'strict = true\n[rules]\nundeclared-reprise = "warning"', 1, 1),
        ("pyproject.toml", '[tool.plangate.rules]\nundeclared-reprise = "off"', 0, 0),
        ("pyproject.toml", '[project]\nname = "game"', 1, 1),
        ("plangate.toml", 'exclude = ["b.*"]', 0, 0),
    ],
)
def test_configuration(name, config, code, findings, check, write):
    write({name: config})
    done = check(plan("A"), plan("B"))
    assert (done.code, len(done.json["findings"])) == (code, findings)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("\nexlude = []", "plangate.toml:2: `exlude` is not a key of [plangate]. Did you mean `exclude`?"),
        ('[rules]\nsame-cell = "off"', "Did you mean `same-head-cell`?"),
        ('[rules]\ninvalid-plan = "off"', "always an error"),
        ('paths = ["gone"]', "does not exist"),
        ('strict = "yes"', "true or false"),
        ("canon = []", "no nodes"),
        ("[thresholds]\nexcess = nan", "must be a number"),
        ("paths = [", "not valid TOML"),
    ],
)
def test_a_bad_configuration(config, words, check, write):
    write({"plangate.toml": config})
    done = check(plan("A"))
    assert done.code == 2
    assert words in done.err


def test_a_crowd_is_reported_once_a_cue(check, cli):
    done = check(*(plan(f"C{n:02}", up(TUNE, n % 5)) for n in range(80)))
    assert [finding["cues"] for finding in done.json["findings"]] == [
        [f"C{n:02}", "C00"] for n in range(1, 80)
    ]
    assert len(cli("check").out.splitlines()) < 40


def test_a_warm_run_gives_a_cold_runs_findings(check, monkeypatch):
    monkeypatch.setattr(sharing, "_NOTES_WORTH_KEEPING", 0)
    draw = random.Random(3)
    cells = [TUNE, LONG, OTHER, THIRD, LONG[:7]]
    check(*(plan(f"C{n}", draw.choice(cells)) for n in range(8)))
    for turn in range(12):
        edited = plan(f"C{draw.randrange(10)}", up(draw.choice(cells), draw.randrange(3)))
        arguments = ["plans/c0.yaml" if turn % 3 == 0 else "plans"]
        warm = check(edited, arguments=arguments)
        with monkeypatch.context() as cold:
            cold.setenv("PLANGATE_NO_CACHE", "1")
            assert warm.out == check(arguments=arguments).out


def test_file_names_do_not_sway_the_findings(cli, write):
    plans = [plan("A"), plan("B"), plan("C", LONG), plan("D", LONG[:8])]
    runs = []
    for folder, order in (("one", plans), ("two", plans[::-1])):
        write({f"{folder}/{n}.yaml": text(data) for n, data in enumerate(order)})
        runs.append(
            sorted(one["message"] for one in cli("check", folder, "--format", "json").json["findings"])
        )
    assert runs[0] == runs[1] != []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no pipes here")
def test_pipes_devices_and_link_loops(check, tmp_path):
    check(plan("A"))
    os.mkfifo(tmp_path / "plans/pipe.yaml")
    os.mkfifo(tmp_path / "pipe.mid")
    (tmp_path / "plans/loop.yaml").symlink_to("loop.yaml")
    (tmp_path / "plans/round").symlink_to(".")
    done = check(plan("B", OTHER, melody={"score": "../pipe.mid"}))
    assert found(done) == [("invalid-plan", "B"), ("invalid-plan", "loop"), ("invalid-plan", "pipe")]


@needs_git
class TestInARepository:
    def test_an_untracked_draft_neither_blocks_nor_licenses(self, check):
        check(plan("A", TUNE, ref("DRAFT")), plan("B", OTHER))
        commit()
        assert found(check(plan("DRAFT", OTHER), arguments=["--tracked"])) == [("unknown-partner", "A")]

    def test_a_staged_plan_gets_the_finding(self, check):
        check(plan("B"))
        commit()
        check(plan("A"))
        git("add", "-A")
        assert check(arguments=["--tracked"]).json["findings"][0]["path"] == "plans/a.yaml"

    def test_changed_since_leaves_old_findings_out(self, check):
        check(plan("B"), plan("C", LONG), plan("D", LONG))
        since = ["--changed-since", commit()]
        assert check(arguments=since).code == 0
        done = check(plan("A"), arguments=since)
        assert (found(done), done.json["findings"][0]["path"]) == (COPY, "plans/a.yaml")
        assert len(found(check(arguments=[*since, "--report-all"]))) == 2
        assert check(arguments=["--changed-since", "nowhere"]).code == 2

    def test_changed_since_follows_a_score(self, check, write):
        write({"b.abc": "X:1\nL:1/4\nK:C\nCCCC|"})
        check(plan("A"), plan("B", OTHER, melody={"score": "../b.abc"}))
        since = ["--changed-since", commit()]
        write({"b.abc": ""})
        assert found(check(arguments=since)) == [("invalid-plan", "B")]

    def test_changed_since_sees_what_a_deletion_breaks(self, check, tmp_path):
        check(plan("MAIN"), plan("A", TUNE, ref("MAIN")), plan("B", TUNE, ref("MAIN")))
        since = ["--changed-since", commit()]
        (tmp_path / "plans/main.yaml").unlink()
        assert found(check(arguments=since)) == [*COPY, ("unknown-partner", "A"), ("unknown-partner", "B")]

    @pytest.mark.parametrize(
        "link", ["plans/b.yaml", "b.txt", "b.abc", "plangate.toml", "plangate-baseline.json", "plans/in"]
    )
    def test_nothing_outside_is_printed(self, link, cli, write, tmp_path, monkeypatch):
        write(
            {
                "outside/x.yaml": "SECRET = 1",
                **files(plan("A", lyrics="../b.txt", melody={"score": "../b.abc"}), folder="repo/plans"),
            }
        )
        write({name: "X:1\nK:C\nC" for name in ("repo/b.txt", "repo/b.abc") if name != f"repo/{link}"})
        (tmp_path / "repo" / link).symlink_to(
            tmp_path / ("outside" if link == "plans/in" else "outside/x.yaml")
        )
        monkeypatch.chdir(tmp_path / "repo")
        monkeypatch.setenv("CI", "true")
        commit()
        done = cli("check", "plans")
        assert done.code != 0
        assert "outside the repository" in done.out + done.err
        assert "SECRET" not in done.out + done.err


def test_kept_plans_are_read_as_they_were_parsed(check, write, monkeypatch):
    monkeypatch.setattr(kept, "FEWEST_WORTH_KEEPING", 0)
    write({"b.abc": "X:1\nL:1/4\nK:C\nCDEF|GABc|"})
    rich = plan(
        "B",
        TUNE,
        ref("A", 4),
        durations="1 1/3 1 1 1 1",
        parent={"parent": "X"},
        melody={"score": "../b.abc", "bars": "1-2"},
    )
    cold = check(plan("A"), rich, plan("C", "D"))
    monkeypatch.setattr(kept, "validate", lambda text, name: validate(text, name) if "C" in text else None)
    assert check().out == cold.out


def test_what_was_left_out_is_said(cli, write):
    write(
        files(plan("A", melody={"score": "../scores/a.abc"}))
        | files(plan("Y", LONG), plan("Z"), folder="drafts")
    )
    write(dict.fromkeys(("scores/a.abc", "scores/new.abc"), "X:1\nK:C\nCDEF"))
    assert "plans/ was not compared" in cli("check", "drafts/z.yaml").out
    assert "for want of a plan: scores/new.abc" in cli("check").out


def test_the_order_of_paths_does_not_choose_the_configuration(cli, write):
    write(
        files(plan("A"), folder="a")
        | files(plan("B"), folder="b")
        | {"a/plangate.toml": '[rules]\nundeclared-reprise = "off"'}
    )
    assert cli("check", "a", "b").code == cli("check", "b", "a").code == 0
    write({"b/plangate.toml": ""})
    assert cli("check", "a", "b").code == 2


def test_a_baseline_is_still_found_when_a_configuration_is_added(cli, write):
    write(files(plan("A"), plan("B"), folder="music/plans"))
    cli("baseline", "music/plans")
    write({"plangate.toml": '[plangate]\npaths = ["music/plans"]'})
    assert cli("check").code == 0


@needs_git
def test_the_hook_sees_what_the_commit_will_hold(check, cli, write):
    write({"a.abc": "X:1\nK:C\nCCCC"})
    check({"cue_id": "A", "melody": {"score": "../a.abc"}}, plan("B", LONG))
    commit()
    write({"a.abc": "X:1\nK:C\nC G ^F B D E ^c ^G A _E"})
    git("add", "a.abc")
    cli("baseline")
    assert check(arguments=["--tracked"]).json["findings"][0]["path"] == "plans/a.yaml"
    git("rm", "--cached", "a.abc")
    assert ("invalid-plan", "A") in found(check(arguments=["--tracked"]))


@needs_git
@pytest.mark.parametrize(
    "arguments", [["check", "."], ["check", "a.yaml"], ["clear", "a.yaml", "--against", "."]]
)
def test_plans_at_a_repositorys_top_do_not_reach_above_it(arguments, cli, write, tmp_path, monkeypatch):
    write({"secret.txt": "la", **files(plan("A", lyrics="../secret.txt"), plan("B", OTHER), folder="repo")})
    monkeypatch.chdir(tmp_path / "repo")
    commit()
    assert "outside the repository" in cli(*arguments).out
