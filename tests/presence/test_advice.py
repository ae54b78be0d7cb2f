import pytest

from plangate.presence import advice
from tests.plans import LONG, OTHER, files, found, plan, ref
from tests.presence.cues import (
    ABC_HOOK,
    ABC_LINKS,
    ABC_REST,
    HOOK,
    LINKS,
    ORNAMENTED,
    cue,
    linked,
    moved,
    scored,
)

THROUGH = LINKS[0] + LINKS[1] + LINKS[2]
ABSENT, ONCE, PASTED = "hook-absent", "hook-never-returns", "hook-only-pasted"


def rules(done):
    return [one["rule"] for one in done.json["findings"]]


@pytest.mark.parametrize("rhythm", [True, False])
@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        pytest.param(THROUGH, [ABSENT], id="absent"),
        pytest.param(LINKS[0], [ABSENT], id="a sting without its hook"),
        pytest.param(HOOK + THROUGH, [ONCE], id="through-composed"),
        pytest.param(linked(HOOK, HOOK, HOOK), [PASTED], id="pasted"),
        pytest.param(moved(linked(HOOK, HOOK, HOOK), 14), [PASTED], id="pasted, and typed in another key"),
        pytest.param(linked(HOOK, HOOK) + HOOK + LINKS[1], [PASTED], id="pasted, and then looped"),
        pytest.param(linked(HOOK, HOOK, moved(HOOK, 5)), [], id="transposed"),
        pytest.param(linked(HOOK, moved(HOOK, -12)), [], id="re-registered"),
        pytest.param(linked(ORNAMENTED, HOOK), [], id="ornamented at first"),
        pytest.param(HOOK, [], id="only the hook"),
        pytest.param(HOOK + LINKS[0], [], id="a sting"),
        pytest.param(HOOK * 8, [], id="an ostinato"),
        pytest.param(LINKS[2] + (LINKS[0] + HOOK + LINKS[1]) * 2 + LINKS[2], [], id="a loop in a frame"),
        pytest.param((HOOK + THROUGH) + (HOOK + THROUGH[:-2] + [(50, 2)]), [], id="a second ending"),
    ],
)
def test_typed_melodies(check, notes, expected, rhythm):
    done = check(cue(notes, rhythm=rhythm))
    assert (done.code, rules(done)) == (0, expected)


def test_a_warning_points_at_the_first_statement(cli, write):
    write(files(cue(LINKS[2] + linked(HOOK, HOOK))))
    out = cli("check", "plans").out
    assert "CUE states its hook twice, and never changes it" in out
    assert "melody, notes 10-15" in out


A, B, C = ABC_LINKS


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        pytest.param(scored(Horn=f"|: {ABC_HOOK} {A} [1 {B[:-1]}:| [2 {C}]"), [], id="a repeat sign"),
        pytest.param(scored(Horn=ABC_HOOK + A + ABC_HOOK + B), [PASTED], id="written out"),
        pytest.param(
            scored(Horn=ABC_HOOK + A + B + ABC_REST, Flute=ABC_REST * 3 + ABC_HOOK), [], id="passed on"
        ),
        pytest.param(scored(Horn=ABC_HOOK + A + B + C), [ONCE], id="slow"),
        pytest.param(scored(Horn=ABC_HOOK + A + B + C, tempo=240), [], id="over in eight seconds"),
        pytest.param(scored({"bars": "3-8"}, Horn=ABC_HOOK + A + B + C), [], id="only some bars"),
        pytest.param(scored({"part": "Horn"}, Horn=A + B, Flute=ABC_HOOK), [ABSENT], id="only one part"),
    ],
)
def test_scores(check, write, score, expected):
    write(score[1])
    assert rules(check(score[0])) == expected


def test_a_quotation_of_a_partner_is_no_reason_to_warn(check):
    theme = plan("THEME", [pitch for pitch, _ in HOOK])
    assert found(check(theme, cue(HOOK + THROUGH, ref("THEME")))) == []
    tune = [(pitch, 1) for pitch in LONG + OTHER]
    for notes in (tune, HOOK + tune):
        assert found(check(plan("THEME", LONG + OTHER), cue(notes, ref("THEME")))) == []
    assert found(check(cue(THROUGH + tune, ref("THEME")))) == [(ABSENT, "CUE")]


def test_a_hook_of_three_notes_is_only_looked_for(check):
    assert rules(check(cue(moved(HOOK[1:4], 1, 0.2) + THROUGH, hook=HOOK[1:4]))) == []
    assert rules(check(cue(THROUGH, hook=HOOK[1:4]))) == [ABSENT]


def test_notes_that_cannot_be_read_get_no_advice(check):
    assert rules(check(cue(THROUGH) | {"melody": {"notes": "C4 H9 D4"}})) == ["invalid-plan"]


def test_only_an_edited_cue_is_searched_again(check, write, monkeypatch):
    searched, search = [], advice.stated_in
    monkeypatch.setattr(advice, "_NOTES_WORTH_KEEPING", 0)
    monkeypatch.setattr(
        advice, "stated_in", lambda cues: searched.append([one.id for one in cues]) or search(cues)
    )
    keys, score = scored(Horn=ABC_HOOK + A + B + C)
    write(score)
    other = plan("OTHER", OTHER, melody={"notes": LONG})
    assert check(keys, other).json == check().json
    assert rules(check()) == [ONCE, ABSENT]
    write(scored(Horn=ABC_HOOK + A + ABC_HOOK + B)[1])
    assert rules(check()) == [PASTED, ABSENT]
    assert rules(check(other | {"melody": {"notes": OTHER}})) == [PASTED]
    assert searched == [["CUE", "OTHER"], ["CUE"], ["OTHER"]]
