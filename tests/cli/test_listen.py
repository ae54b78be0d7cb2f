import sys

import numpy as np
import pytest
import soundfile

from plangate.audio.partials import RATE
from tests.audio.players import HOOK, OTHER, Track, passage, tune, wander
from tests.audio.samples import music
from tests.plans import examples, files, found, plan, ref

DAY = tune([62, 66, 69, 78, 71, 69, 64, 67], [1, 0.5, 0.5, 2, 1, 1, 0.5, 1.5])
NIGHT = tune([64, 59, 60, 67, 65, 62, 70, 69], [1] * 8)


@pytest.fixture
def render(tmp_path):
    def save(name, track, rate=RATE):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        soundfile.write(tmp_path / name, track.samples() if isinstance(track, Track) else track, rate)

    return save


def rendered(name, hook, *references):
    keys = {"durations": hook.durations, "render": f"../renders/{name.lower()}.wav"}
    return plan(name, hook.pitches, *references, **keys)


@pytest.fixture
def listen(cli, write):
    def run(*plans, arguments=()):
        write(files(*plans))
        return cli("listen", *arguments, "--format", "json")

    return run


@pytest.fixture
def leaked(render):
    render("renders/a.wav", Track(10).play(HOOK, 1))
    render("renders/b.wav", Track(20).play(OTHER, 1).play(HOOK, 12, shift=3))


def test_a_hook_in_another_cues_render(leaked, listen):
    done = listen(rendered("A", HOOK), rendered("B", OTHER))
    [finding] = done.json["findings"]
    assert (finding["rule"], finding["cues"], finding["transposition"]) == ("rendered-reprise", ["B", "A"], 3)
    assert (finding["path"], finding["line"], round(finding["start"])) == ("plans/b.yaml", 3, 12)
    assert (done.code, listen(arguments=["--strict"]).code) == (0, 1)
    assert found(listen(arguments=["plans/a.yaml"])) == [("rendered-reprise", "A", "B")]


def test_the_licences_are_those_of_check(leaked, listen, render):
    assert found(listen(rendered("A", HOOK), rendered("B", OTHER, ref("A")))) == []
    assert listen(rendered("B", OTHER, ref("A", 4))).json["findings"][0]["licensed_notes"] == 4
    render("renders/b.wav", Track(20).play(OTHER, 1).play(passage(HOOK, 0, 4), 12))
    assert found(listen()) == []


def test_a_baseline_for_listen_is_not_stale_for_check(leaked, listen, cli):
    listen(rendered("A", HOOK), rendered("B", OTHER))
    assert cli("baseline", "--listen").code == 0
    assert cli("listen", "--strict").code == cli("check", "--strict").code == 0


def test_one_hook_in_two_plans_is_one_finding_that_checks_baseline_hides(listen, render, cli):
    for name in "ab":
        render(f"renders/{name}.wav", Track(10).play(HOOK, 1))
    assert found(listen(rendered("A", HOOK), rendered("B", HOOK))) == [("rendered-reprise", "A", "B")]
    cli("baseline")
    assert found(listen()) == []


def test_a_bare_folder_is_weaker_evidence(listen, render):
    for name, hook, shift in (("a", HOOK, 0), ("b", HOOK, 2), ("c", OTHER, 0)):
        render(f"renders/{name}.wav", Track(20).play(hook, 1, shift).play(hook, 11, shift))
    done = listen(arguments=["renders"])
    assert found(done) == [("rendered-reprise", "a", "b")]
    assert done.json["findings"][0]["evidence"] == "weaker"
    assert found(listen({"cue_id": "A", "render": "../renders/a.wav"}, plan("B", HOOK.pitches))) == [
        ("rendered-reprise", "A", "B")
    ]
    assert listen(arguments=["renders/a.wav"]).code == 2


def test_silent_truncated_and_missing_renders(listen, render, tmp_path):
    render("renders/a.wav", np.zeros(3 * RATE))
    render("renders/b.wav", Track(10).play(OTHER, 1))
    (tmp_path / "renders/b.wav").write_bytes((tmp_path / "renders/b.wav").read_bytes()[:50_000])
    done = listen(rendered("A", HOOK), rendered("B", OTHER), rendered("C", DAY))
    assert (done.code, found(done)) == (
        1,
        [("hook-inaudible", "A"), ("invalid-plan", "B"), ("invalid-plan", "C")],
    )
    assert all(words in done.out for words in ("which is silent", "truncated", "no such file"))


def test_without_renders_or_the_extra(listen, monkeypatch):
    assert "nothing to listen to" in listen(plan("A")).err
    monkeypatch.setitem(sys.modules, "soxr", None)
    assert ".[audio]" in listen().err


def test_a_catalogues_melody_played_again(cli, write, render):
    theme = wander(5, 32)
    write(files(plan("TEMP", theme.pitches, durations=theme.durations), folder="catalogue"))
    render("track.wav", Track(24).play(theme, 2, shift=2))
    [finding] = cli("clear", "track.wav", "--against", "catalogue", "--format", "json").json["findings"]
    assert (finding["rule"], finding["reference"]) == ("uncleared-melody", "catalogue/temp.yaml")
    assert finding["start"] < 12 < finding["end"]


@pytest.mark.parametrize("rule", ["rendered-reprise", "hook-inaudible", "uncleared-sample"])
def test_the_pages(rule, cli, write, render):
    render("renders/day.wav", Track(10).play(DAY, 1))
    render("renders/night.wav", Track(16).play(NIGHT, 1).play(DAY, 9))
    temp = music.music(1, 20)
    render("catalogue/temp.wav", temp, music.RATE)
    render("renders/drone.wav", music.planted(music.music(2, 20), music.cut(temp, 4, 10), 8, -3), music.RATE)
    fails, passes = examples(cli, rule)
    write(fails)
    assert [finding[0] for finding in found(cli("listen", "--format", "json"))] == [rule]
    write(passes)
    assert found(cli("listen", "--format", "json")) == []
