from tests.plans import OTHER, TUNE, files, plan, ref, up


def test_the_known_answer(cli, write):
    write(files(plan("A"), plan("B", up(TUNE, 3), ref("A", 4)), plan("C", OTHER)))
    done = cli("compare", "plans", "--format", "json")
    best, *rest = done.json["pairs"]
    known = {
        "raw_run": 6,
        "counted_run": 6,
        "p": 0.2,
        "chance": 2,
        "excess": 3,
        "similarity": 1,
        "transposition": 3,
    }
    assert best.items() >= (known | {"cues": ["A", "B"], "licence": "direct", "licensed_notes": 4}).items()
    assert [(pair["verdict"], pair["score"] < best["score"]) for pair in rest] == [("distinct", True)] * 2
    assert done.code == 0


def test_one_plan_meets_the_rest_and_two_meet_each_other(cli, write):
    write(files(*(plan(name) for name in "ABCDE")))
    assert len(cli("compare", "plans/c.yaml", "--format", "json").json["pairs"]) == 4
    assert "excess       +3.00" in cli("compare", "plans/a.yaml", "plans/b.yaml").out
    assert "10 pairs" in cli("compare").out


def test_a_plan_that_cannot_be_read_is_told(cli, write):
    write(files(plan("A"), plan("B"), plan("C", "D")))
    done = cli("compare", "--format", "json")
    assert (done.code, len(done.json["pairs"])) == (1, 1)
    assert "plans/c.yaml:2" in done.err
