"""Doing what a finding says must make it go."""

import pytest

from tests.plans import LONG, OTHER, TUNE, files, found, plan, ref

COPY = "cue_id: B\nhook:\n  head_cell: [62, 66, 69, 78, 71, 69]\n"
EARLIER = "leitmotif_references:\n{0}- partner: C\n{0}  earned_at: x\n{0}  why: y\n"


def filled(paste):
    return paste.replace("earned_at:", "earned_at: act2").replace("why:", "why: Bible") + "\n"


@pytest.mark.parametrize("source", ["A", "08", "no", "Act 1: #2"])
@pytest.mark.parametrize("earlier", ["", EARLIER.format(""), EARLIER.format("    ")])
def test_the_block_to_paste(source, earlier, cli, write):
    write(files(plan(source), plan("C", OTHER)) | {"plans/b.yaml": COPY + earlier})
    [finding] = cli("check", "plans/b.yaml", "--format", "json").json["findings"]
    write({"plans/b.yaml": COPY + earlier + finding["paste"]})
    assert "unearned-reference" in cli("check").out
    write({"plans/b.yaml": COPY + earlier + filled(finding["paste"])})
    assert cli("check", "--strict").code == 0


def test_a_groups_one_block_licenses_every_pair(cli, write):
    write(files(plan("A"), plan("B"), plan("C"), plan("D")))
    out = cli("check").out
    assert out.count("error[") == 1
    assert "4 cues share one tune" in out
    block = out[out.index("leitmotif_references:") :].split("\n\n")[0]
    write({name: text + filled(block) for name, text in files(plan("B"), plan("C"), plan("D")).items()})
    assert cli("check", "--strict").code == 0


def test_a_short_declaration_is_raised_not_repeated(check):
    [finding] = check(plan("A", LONG), plan("B", LONG, ref("A", 4))).json["findings"]
    assert "raise `notes` to 10 at plans/b.yaml:3:" in finding["fix"]
    assert finding["paste"] == ""


def test_a_misspelt_partner_gets_a_suggestion(check):
    done = check(plan("HARBOUR_DAY"), plan("B", OTHER, ref("harbor_day")))
    assert "Did you mean `HARBOUR_DAY`?" in done.json["findings"][0]["message"]


def test_a_partner_that_is_only_the_cue_itself(check):
    assert found(check(plan("A", TUNE, ref("T"), theme_id="T"), plan("B", OTHER))) == [
        ("unknown-partner", "A")
    ]


def test_a_broken_partner_is_one_finding(check, write):
    write({"plans/a.yaml": "cue_id: A\nhook: [\n"})
    assert found(check(plan("B", TUNE, ref("A")), plan("C", TUNE, ref("A")))) == [("invalid-plan", "A")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("story.txt", "# Act 1\n- act1.leaving\r\n\r\n2. act2.homecoming\n"),
        ("story.yaml", "nodes: [act2.homecoming]"),
    ],
)
def test_the_canon_from_a_file(name, text, check, write):
    write({"plangate.toml": f'canon = "{name}"', name: text})
    assert check(plan("A"), plan("B", TUNE, ref("A"))).code == 0
    done = check(plan("B", TUNE, ref("A", earned_at="act2.homecomin")))
    assert found(done) == [("undeclared-reprise", "A", "B"), ("unknown-node", "B")]
    assert "Did you mean `act2.homecoming`?" in done.out


@pytest.mark.parametrize("arguments", [[], ["plans/b.yaml"]])
def test_forgetting_the_main_theme_takes_one_reference(arguments, cli, write):
    write(files(plan("MAIN"), *(plan(f"A{n}", TUNE, ref("MAIN")) for n in range(9))) | {"plans/b.yaml": COPY})
    out = cli("check", *arguments).out
    assert (out.count("error["), out.count("- partner: MAIN")) == (1, 1)
    [paste] = {finding["paste"] for finding in cli("check", *arguments, "--format", "json").json["findings"]}
    write({"plans/b.yaml": COPY + filled(paste)})
    assert cli("check", "--strict").code == 0


def test_one_plans_copy_of_a_common_tune_is_shown_once(cli, write):
    write(files(plan("A"), plan("B"), plan("C"), plan("D")))
    out = cli("check", "plans/d.yaml").out
    assert out.count("error[") == 1
    assert "with B and C too" in out


@pytest.mark.parametrize(("parent", "rule"), [("Main", "unknown-partner"), ("TODO", "invalid-plan")])
def test_a_slip_in_a_parent_opens_no_account(parent, rule, check):
    done = check(plan("MAIN", OTHER), *(plan(name, parent={"parent": parent}) for name in "AB"))
    assert found(done) == sorted([(rule, "A"), (rule, "B"), ("undeclared-reprise", "A", "B")])


def test_a_partner_in_the_wrong_case_is_mended_not_repeated(check):
    done = check(plan("MAIN"), plan("B", TUNE, ref("main")))
    assert "mend the declaration" in done.out
