import random

import pytest

from tests.plans import OTHER, ROOT, files, plan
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


@pytest.fixture
def hooks(cli, write):
    def run(keys, others=None):
        write(files(keys) | (others or {}))
        return cli("hooks", "plans", "--format", "json").json["cues"][0]

    return run


def rows(result, *names):
    return [tuple(one[name] for name in names) for one in result["statements"]]


@pytest.mark.parametrize(
    ("notes", "semitones", "ratio", "kinds"),
    [
        (HOOK, 0, 1, ["literal"]),
        (HOOK, 7, 1, ["transposed"]),
        (HOOK, -12, 1, ["re-registered"]),
        (HOOK, 0, 1.5, ["augmented"]),
        (HOOK, 0, 0.25, ["diminished"]),
        (HOOK, 17, 2, ["transposed", "augmented", "re-registered"]),
        (ORNAMENTED, 0, 1, ["ornamented"]),
        ([(64, 1), *HOOK[1:]], 0, 1, ["varied"]),
    ],
)
def test_a_return_is_named(hooks, notes, semitones, ratio, kinds):
    result = hooks(cue(linked(HOOK, moved(notes, semitones, ratio))))
    expected = [(0, 0, 1, ["literal"]), (16, semitones, ratio, kinds)]
    assert rows(result, "onset", "transposition", "time_ratio", "kinds") == expected
    assert (result["returns"], result["transformed_share"]) == (1, kinds != ["literal"])


@pytest.mark.parametrize(("semitones", "kind"), [(0, "literal"), (-12, "literal"), (3, "transposed")])
def test_a_pure_loop_has_many_returns_and_none_transformed(hooks, semitones, kind):
    result = hooks(cue(moved(HOOK * 9, semitones)))
    assert (result["returns"], result["transformed_share"]) == (8, 0)
    assert rows(result, "transposition", "kinds") == [(semitones, [kind])] * 9


def test_a_hint_before_the_hook_does_not_make_the_hook_a_transformation(hooks):
    result = hooks(cue(linked(moved(ORNAMENTED, -12), HOOK, HOOK)))
    assert rows(result, "kinds") == [(["ornamented", "re-registered"],), (["literal"],), (["literal"],)]
    assert result["transformed_share"] == 0


def test_loose_playing_is_no_change(hooks):
    rng = random.Random(0)
    loose = [
        (pitch, round(beats / 2 + rng.uniform(-0.045, 0.045), 3)) for pitch, beats in linked(HOOK, HOOK, HOOK)
    ]
    assert rows(hooks(cue(loose, hook=moved(HOOK, 0, 0.5))), "time_ratio", "kinds") == [(1, ["literal"])] * 3


def test_without_rhythm_places_are_notes(hooks, cli):
    result = hooks(cue(linked(HOOK, moved(HOOK, 2)), rhythm=False))
    assert (result["unit"], result["returns_per_minute"]) == ("notes", None)
    assert rows(result, "onset", "time_ratio", "bar", "part") == [
        (0, None, None, None),
        (15, None, None, None),
    ]
    assert "note 16  up 2 semitones  transposed" in cli("hooks").out


def test_a_statement_under_the_tune_has_its_bar_and_part(hooks):
    result = hooks(
        *scored(Flute=ABC_HOOK + "".join(ABC_LINKS), Cello=ABC_REST * 2 + "D,2 F,A, F4 | B,2 A,6 |")
    )
    assert rows(result, "bar", "part", "kinds") == [
        (1, "Flute", ["literal"]),
        (5, "Cello", ["re-registered", "re-orchestrated"]),
    ]
    assert result["returns_per_minute"] == pytest.approx(60 / 32)


def test_the_manuals_example_is_real(cli):
    out = cli("hooks", ROOT / "examples/harbour/plans/main_theme.yaml").out
    assert out.strip() in (ROOT / "docs/hooks.md").read_text(encoding="utf-8")
    assert "4 returns" in out


def test_a_long_list_is_summed_up(cli, write):
    write(files(cue(HOOK * 300 + moved(HOOK, 2))))
    assert [" ".join(row.split()) for row in cli("hooks").out.strip().splitlines()] == [
        "CUE: 300 returns, 1 transformed (0%)",
        "beat 1 and 299 more same pitch x1 literal",
        "beat 2401 up 2 semitones x1 transposed",
    ]
    assert cli("hooks", "--all").out.count("literal") == 300
    write(files(cue([note for semitones in range(25) for note in moved(HOOK, semitones)])))
    assert "and in 5 other ways; --all lists them" in cli("hooks").out


def test_it_says_what_it_did_not_search(cli, write):
    write(files(cue(LINKS[0], render="cue.wav"), plan("CELL", OTHER)) | {"plans/bad.yaml": "cue_id: ["})
    done = cli("hooks")
    assert done.code == 1
    assert "CUE: the hook is not stated" in done.out
    assert "Not searched: CELL." in done.out
    assert "1 render not heard: add --listen" in done.out
    assert "bad.yaml:" in done.err


def test_listen_adds_what_is_heard(cli, write, tmp_path):
    soundfile = pytest.importorskip("soundfile")
    from plangate.audio.partials import RATE
    from tests.audio import players

    soundfile.write(
        tmp_path / "cue.wav",
        players.Track(16).play(players.HOOK, 1).play(players.HOOK, 9, shift=3).samples(),
        RATE,
    )
    notes = list(zip(players.HOOK.pitches, players.HOOK.durations, strict=True))
    write(files(cue(notes, hook=notes, render="../cue.wav")))
    (result,) = cli("hooks", "--listen", "--format", "json").json["cues"]
    assert (result["returns"], result["heard"]["unit"]) == (0, "seconds")
    assert rows(result["heard"], "transposition") == [(0,), (3,)]
    assert "CUE, in its render: 1 return" in cli("hooks", "--listen").out
