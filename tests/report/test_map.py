import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from plangate.report.map.matrix import matrix_of
from plangate.report.map.types import STATUSES
from tests.plans import LONG, OTHER, THIRD, files, plan, ref, up


def data_in(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


@pytest.fixture
def atlas(cli, write):
    def make(*plans, more=None):
        write(files(*plans) | (more or {}))
        assert cli("report").code == 0
        return data_in(Path("map.html").read_text(encoding="utf-8"))

    return make


def names(data):
    return [node["name"] for node in data["cues"] + data["themes"]]


def edges(data):
    return {(names(data)[edge["cue"]], edge["kind"], names(data)[edge["node"]]) for edge in data["edges"]}


def cells(matrix):
    for row, runs in enumerate(matrix["runs"]):
        for start, length, status in zip(runs[::3], runs[1::3], runs[2::3], strict=True):
            for column in range(start, start + length):
                yield tuple(sorted((matrix["cues"][row], matrix["cues"][column]))), STATUSES[status]


def test_a_copy_has_both_passages_its_licence_and_the_block_to_paste(atlas):
    data = atlas(plan("A", LONG), plan("B", [40, *up(LONG, 3)]), plan("C", OTHER))
    assert not data["passed"]
    assert edges(data) == {("B", "undeclared", "A")}
    [comparison] = data["links"][0]["comparisons"]
    here, there = (data["rolls"][comparison[side]["roll"]] for side in ("here", "there"))
    assert [here["pitches"][note] for note in here["marked"]] == up(LONG, 3)
    assert [there["pitches"][note] for note in there["marked"]] == LONG
    assert comparison["title"] == "10 shared notes, up 3 semitones"
    assert comparison["licence"] == "Neither plan declares the other. Either may."
    assert "partner: A" in comparison["paste"]


def test_cues_that_quote_one_theme_meet_in_the_matrix_but_not_in_the_graph(atlas):
    data = atlas(plan("MAIN", LONG, theme_id="HERO"), *(plan(name, LONG, ref("HERO")) for name in "AB"))
    assert edges(data) == {("MAIN", "states", "HERO"), ("A", "declared", "HERO"), ("B", "declared", "HERO")}
    assert [status for _, status in cells(data["matrix"])] == ["declared"] * 3
    licences = {link["comparisons"][0]["licence"] for link in data["links"]}
    assert licences == {
        "The declaration covers the full theme.",
        "Both quote HERO, which covers the full theme.",
    }


def test_a_declaration_that_is_too_short_is_an_undeclared_link(atlas):
    data = atlas(plan("A", LONG), plan("B", LONG, ref("A", 4)))
    assert edges(data) == {("B", "undeclared", "A")}
    assert data["links"][0]["declarations"][0]["notes"] == 4


def test_declarations_are_drawn_with_no_passage_and_with_no_plan(atlas):
    data = atlas(plan("A", LONG), plan("B", OTHER, ref("A")), plan("C", THIRD, parent={"parent": "WORLD"}))
    assert edges(data) == {("B", "declared", "A"), ("C", "declared", "WORLD")}
    assert {theme["name"]: theme["kind"] for theme in data["themes"]} == {"A": "cue", "WORLD": "unplanned"}


def test_a_quotation_too_short_for_the_gate_is_still_marked(atlas):
    data = atlas(plan("A", LONG), plan("B", [*LONG[:3], 50, 55, 53], ref("A", 3)))
    assert data["rolls"][data["links"][0]["comparisons"][0]["here"]["roll"]]["marked"] == [0, 1, 2]


def test_an_accepted_link_gives_its_reason(atlas, cli):
    atlas(plan("A", LONG), plan("B", LONG))
    cli("baseline", "--reason", "Shipped in the demo")
    data = atlas()
    assert data["passed"]
    assert edges(data) == {("B", "accepted", "A")}
    assert "The baseline accepts this: Shipped in the demo" in data["links"][0]["comparisons"][0]["remarks"]


@pytest.mark.parametrize(
    ("config", "order"),
    [
        ('canon = ["act10", "prologue", "act2"]', ["act10", "prologue", "act2"]),
        ("", ["act2", "act10", "prologue"]),
    ],
)
def test_returns_are_in_story_order_and_then_those_with_no_node(atlas, config, order):
    nodes = zip("ABC", ("prologue", "act2", "act10"), strict=True)
    quoting = [plan(name, LONG, ref("MAIN", earned_at=node)) for name, node in nodes]
    data = atlas(
        plan("MAIN", LONG, theme_id="HERO"), plan("AA", LONG), *quoting, more={"plangate.toml": config}
    )
    *declared, copy = data["themes"][0]["returns"]
    assert [(one["declared"]["node"], one["declared"]["why"]) for one in declared] == [
        (node, "The story bible") for node in order
    ]
    assert (names(data)[copy["cue"]], copy["declared"]) == ("AA", None)


def test_a_plan_that_cannot_be_read_is_on_the_page(atlas):
    data = atlas(plan("A", LONG), more={"plans/torn.yaml": "cue_id: [", "plans/bytes.yaml": b"\xff"})
    assert [cue["state"] for cue in data["cues"]] == ["melodic", "unreadable", "unreadable"]
    assert [(one["rule"], one["cue"]) for one in data["problems"]] == [
        ("invalid-plan", 1),
        ("invalid-plan", 2),
    ]


def test_the_page_is_the_same_wherever_the_project_lies_and_is_run_from(cli, write, tmp_path, monkeypatch):
    plans = (
        plan("A", LONG),
        plan("B", LONG),
        plan("C", OTHER, ref("A", earned_at="nowhere")),
        plan("D", THIRD),
    )
    write(files(*plans, plan("E", THIRD), folder="game/plans"))
    write({"game/plangate.toml": 'canon = "story.txt"', "game/story.txt": "act1"})
    cli("baseline", "game/plans", "--pair", "D", "E")
    write(files(plan("E", LONG, lyrics="gone.txt"), folder="game/plans"))
    write(files(plan("A", OTHER), folder="game/plans/old"))
    shutil.copytree("game", "elsewhere/copy")
    pages = set()
    for folder, path in [(".", "game/plans"), ("game/plans/old", ".."), ("game", "../elsewhere/copy/plans")]:
        monkeypatch.chdir(tmp_path / folder)
        assert cli("report", path, "--out", tmp_path / "map.html").code == 0
        pages.add((tmp_path / "map.html").read_text(encoding="utf-8"))
    [page] = pages
    assert tmp_path.name not in page
    assert {"duplicate-cue", "unknown-node"} <= {one["rule"] for one in data_in(page)["problems"]}


def test_naming_one_plan_maps_its_whole_project(cli, write):
    write(files(plan("A", OTHER), plan("B", LONG), plan("C", LONG)))
    cli("report", "plans/a.yaml")
    assert edges(data_in(Path("map.html").read_text(encoding="utf-8"))) == {("C", "undeclared", "B")}


def test_only_an_earlier_map_is_overwritten(cli, write):
    write(files(plan("A"), plan("B", OTHER)) | {"index.html": "<!doctype html><p>Mine"})
    done = cli("report", "--out", "index.html")
    assert (done.code, Path("index.html").read_text()) == (2, "<!doctype html><p>Mine")
    assert "not an earlier report" in done.err
    assert [cli("report", "--out", "out/map.html").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("references", [(), (ref("CUE_000"),)], ids=["undeclared", "declared"])
def test_a_crowd_costs_a_link_a_cue_and_keeps_every_pair(atlas, references):
    data = atlas(plan("CUE_000", LONG), *(plan(f"CUE_{n:03}", LONG, *references) for n in range(1, 120)))
    assert len(data["links"]) < 140
    assert Path("map.html").stat().st_size < 250_000
    statuses = [status for _, status in cells(data["matrix"])]
    assert statuses == ["declared" if references else "undeclared"] * (120 * 119 // 2)


def test_each_of_a_few_findings_is_compared(atlas):
    assert len(atlas(*(plan(name, LONG) for name in "ABCDEFGHIJ"))["links"]) == 45


pairs = st.tuples(st.integers(0, 9), st.integers(0, 9)).filter(lambda pair: pair[0] < pair[1])


@given(st.dictionaries(pairs, st.sampled_from(STATUSES)), st.permutations(range(10)))
def test_the_matrix_holds_exactly_its_pairs(statuses, ranks):
    assert sorted(cells(matrix_of(statuses, ranks)._asdict())) == sorted(statuses.items())


def test_renders_are_heard_only_when_asked(atlas, cli, tmp_path):
    time = np.arange(8_000) / 22_050
    tones = [np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time) * np.hanning(8_000) for pitch in LONG]
    soundfile.write(
        tmp_path / "a.wav", 0.5 * np.concatenate([np.zeros(22_050), *tones, np.zeros(22_050)]), 22_050
    )
    data = atlas(plan("A", LONG, render="../a.wav"), plan("B", OTHER, render="../gone.wav"))
    assert data["cues"][0]["timelines"] == []
    assert cli("report", "--listen").code == 0
    data = data_in(Path("map.html").read_text(encoding="utf-8"))
    [timeline] = data["cues"][0]["timelines"]
    assert timeline["summary"].startswith("In the render")
    assert timeline["length"] == pytest.approx(5.6, abs=0.1)
    assert ["gone.wav" in one["message"] for one in data["problems"]] == [True]


def test_a_whole_melody_gets_a_timeline(atlas):
    data = atlas(plan("A", LONG, melody={"notes": [*LONG, *OTHER, *up(LONG, 5)]}), plan("B", THIRD))
    [timeline] = data["cues"][0]["timelines"]
    assert [(one["where"], one["transformed"]) for one in timeline["blocks"]] == [
        ("Note 1", False),
        ("Note 18", True),
    ]
    assert "up 5 semitones" in timeline["blocks"][1]["how"]
    assert timeline["summary"] == "In the notes: 1 return, 100% transformed"
