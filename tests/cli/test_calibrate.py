import tomllib

import pytest

from tests.match.tunes import filler
from tests.plans import LONG, files, plan, ref, up


def album(folder, cues, *more):
    return files(*(plan(f"C{n}", filler(f"{folder} {n}", 10)[0]) for n in range(cues)), *more, folder=folder)


def test_pairs_are_counted_within_albums_and_too_few_are_said_to_be(cli, write):
    write(album("one", 5) | album("two", 4))
    done = cli("calibrate", "one", "two")
    assert done.code == 0
    assert "16 sibling pairs, from 9 cues in 2 albums." in done.out
    assert "Too few pairs: percentile 99.9 needs 5,000, and there are 16." in done.out
    assert cli("calibrate", "two", "one", "./one").out == done.out


def test_the_pasted_configuration_flags_the_share_that_the_percentile_leaves(cli, write, tmp_path):
    write(album("plans", 60))
    done = cli("calibrate", "plans", "--percentile", "99")
    assert "Too few" not in done.out
    pasted = done.out[done.out.index("[thresholds]") :]
    assert tomllib.loads(pasted)["thresholds"].keys() == {"excess", "rarity"}
    (tmp_path / "plangate.toml").write_text(pasted)
    findings = cli("check", "plans", "--format", "json").json["findings"]
    flagged = {frozenset(one["cues"]) for one in findings if one["severity"] == "error"}
    assert 10 <= len(flagged) <= 2 * 18, "each engine leaves 1% of 1,770 pairs"


def test_a_copy_heads_both_lists_until_it_is_declared(cli, write):
    write(album("plans", 6, plan("THEME", LONG), plan("COPY", up(LONG, 3))))
    found = cli("calibrate", "plans", "--format", "json").json
    assert [some[0]["cues"] for some in found["collisions"].values()] == [["COPY", "THEME"]] * 2
    assert (found["pairs"], found["enough_pairs"]) == (28, False)
    write(files(plan("COPY", up(LONG, 3), ref("THEME"))))
    done = cli("calibrate", "plans")
    assert "1 licensed pair left out" in done.out
    assert "COPY and THEME" not in done.out


def test_an_album_may_be_scores_and_one_that_cannot_be_read_is_named(cli, write):
    tune = "X:{}\nL:1/8\nK:C\nC2G2 F3E | AB c2 E2 D2 | A2 GC E2 d2 | c4 B4 |\n\n"
    write({"album/book.abc": tune.format(1) + tune.format(2), "album/broken.mid": b"MThd"})
    done = cli("calibrate", "album")
    assert done.code == 1
    assert "broken.mid: the score can't be read" in done.err
    assert "book.abc, tune 1 and book.abc, tune 2" in done.out


def test_a_plan_that_cannot_be_read_is_named(cli, write):
    write(album("plans", 3) | {"plans/bad.yaml": "cue_id: [unclosed\n"})
    done = cli("calibrate", "plans")
    assert (done.code, "bad.yaml" in done.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing"], "does not exist"),
        (["empty"], "holds no plans and no scores"),
        (["lone/c0.yaml"], "is not a folder"),
        (["lone"], "there are no pairs"),
        (["lone", "--percentile", "100"], "under 100"),
        (["lone", "--percentile", "nan"], "under 100"),
    ],
)
def test_what_cannot_be_calibrated_says_why(cli, write, arguments, cause):
    write(album("lone", 1) | {"empty/notes.txt": ""})
    done = cli("calibrate", *arguments)
    assert (done.code, cause in done.err) == (2, True)
