import pytest

from tests.plans import OTHER, ROOT, files, found, plan

LANTERN = "The lantern sways above the salted stair\nAnd gulls unpick the stitches of the tide\n"
ORCHARD = "Beneath the quince a tinker mends his drum\nWhile marigolds grow rusty in the rain\n"
SHANTY = "We haul away at morning light\nWhere GULLS unpick the stitches of the tide!\n"


@pytest.fixture(autouse=True)
def songs(write):
    write(
        {
            "catalogue/lantern.txt": LANTERN,
            "catalogue/old/orchard.lrc": "[00:01.00]" + ORCHARD,
            "song.txt": SHANTY,
        }
    )


def test_a_bare_lyric(cli):
    done = cli("clear", "song.txt", "--against", "catalogue", "--format", "json")
    [finding] = done.json["findings"]
    wanted = {"rule": "uncleared-lyric", "path": "song.txt", "line": 2, "reference": "catalogue/lantern.txt"}
    assert finding.items() >= wanted.items()
    assert (done.code, done.json["summary"]["references"], finding["related"]["line"]) == (1, 2, 2)


def test_a_clean_result_is_no_certificate(cli, write):
    write({"song.txt": "We haul away at morning light"})
    done = cli("clear", ".", "--against", "catalogue")
    assert done.code == 0
    assert "Searched 2 references. Finding nothing is no certificate" in done.out
    assert "in 1 file." in done.out


def test_a_cleared_use_silences_just_that_source(check, write):
    write({"plangate.toml": 'catalogue = "catalogue"', "song.txt": SHANTY + ORCHARD})
    assert len(check(plan("A", lyrics="../song.txt")).json["findings"]) == 2
    done = check(
        plan("A", lyrics="../song.txt", cleared_uses=[{"source": "old/orchard.lrc", "licence": "Contract 9"}])
    )
    assert [finding["source"] for finding in done.json["findings"]] == ["lantern.txt"]
    done = check(plan("A", lyrics="../song.txt", cleared_uses=[{"source": "lantern.txt"}]))
    assert sorted(finding["rule"] for finding in done.json["findings"]) == [
        "invalid-plan",
        *["uncleared-lyric"] * 2,
    ]


def test_a_baseline_holds_until_more_is_taken(cli, write):
    write(
        {"plangate.toml": 'catalogue = "catalogue"'}
        | files(plan("A", lyrics="../song.txt"), plan("B", OTHER))
    )
    cli("baseline")
    write({"song.txt": "A new first line\n" + SHANTY})
    assert cli("check", "--strict").code == 0
    write({"song.txt": LANTERN})
    assert cli("check").code == 1


@pytest.mark.parametrize(
    ("name", "rule"), [("song.txt", "invalid-plan"), ("catalogue/bad.txt", "unreadable-catalogue")]
)
def test_what_cannot_be_read_does_not_pass(name, rule, cli, write):
    write({"song.txt": "We haul away", name: b"caf\xe9 au lait"})
    done = cli("clear", "song.txt", "--against", "catalogue", "--format", "json")
    assert (done.code, [(one["rule"], one["path"]) for one in done.json["findings"]]) == (1, [(rule, name)])


@pytest.mark.parametrize(
    "arguments",
    [
        ["song.txt"],
        ["song.txt", "--against", "gone"],
        ["song.txt", "--against", "tunes"],
        ["a.doc", "--against", "catalogue"],
    ],
)
def test_with_nothing_to_compare_it_cannot_run(arguments, cli, write):
    write({"tunes/a.abc": "X:1\nK:C\nCDEF", "a.doc": ""})
    assert cli("clear", *arguments).code == 2


def test_the_example(cli):
    done = cli("check", ROOT / "examples/clearance/plans", "--format", "json")
    assert found(done) == [("uncleared-lyric", "SHANTY"), ("uncleared-melody", "SHANTY")]
