import os
import random
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plangate import cache
from plangate.clearance import fingerprint, index
from plangate.clearance.melodies import MOST_REFERENCES
from plangate.match.catalogue import screen
from plangate.match.catalogue import weights as screen_weights
from plangate.match.catalogue.follow import follow
from plangate.match.catalogue.shelf import shelve
from plangate.melody import Melody
from plangate.plan.schema import json_schema
from tests.plans import OTHER, commit, needs_git, plan, text, up

SCALE = [55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79]
LETTERS = dict(zip(SCALE, ["G,", "A,", "B,", *"CDEFGABcdefg"], strict=True))
ODE = "X:1\nT:Ode to Joy\nL:1/4\nK:C\nE E F G | G F E D | C C D E | E3/2 D/ D2 |]\n"


def tune(seed, size=64):
    """(pitch, quavers) for each note of a random walk in C major."""
    rng, at, notes = random.Random(seed), 7, []
    for _ in range(size):
        at = min(max(at + rng.choice((-4, -3, -2, -1, -1, 0, 1, 1, 2, 3, 4)), 0), len(SCALE) - 1)
        notes.append((SCALE[at], rng.choice((1, 1, 2, 2, 3, 4))))
    return notes


def abc(*voices, number=1, title="Air"):
    """Four notes to a bar, whatever their lengths."""
    lines = [f"X:{number}", f"T:{title}", "M:none", "L:1/8", "K:C"]
    for at, notes in enumerate(voices):
        written = (
            f"{LETTERS[pitch]}{length}" + " |" * (k % 4 == 3) for k, (pitch, length) in enumerate(notes)
        )
        lines += [f'V:{at + 1} name="{("Flute", "Viola")[at]}"', " ".join(written)]
    return "\n".join(lines) + "\n\n"


def book(seeds):
    return "".join(abc(tune(seed), number=seed, title=f"Air {seed}") for seed in seeds)


def cue(notes, shift=0, speed=1, **keys):
    melody = {
        "notes": up([pitch for pitch, _ in notes], shift),
        "durations": [n / 2 * speed for _, n in notes],
    }
    return text({"cue_id": "CUE", "melody": melody, **keys})


def holding(passage):
    return [*tune("before", 30), *passage, *tune("after", 30)]


def line(notes):
    onsets = list(accumulate((length / 2 for _, length in notes), initial=0.0))
    return Melody(tuple(pitch for pitch, _ in notes), tuple(onsets[:-1]))


def sources(done):
    return sorted(one["source"] for one in done.json["findings"] if one["rule"] == "uncleared-melody")


@pytest.fixture
def clear(cli, write):
    def run(files=None, *paths):
        write(files or {})
        return cli("clear", *(paths or ["cue.yaml"]), "--against", "refs", "--format", "json")

    return run


def test_a_finding_names_the_tune_and_both_passages(cli, clear):
    done = clear({"refs/airs.abc": book(range(1, 30)), "cue.yaml": cue(holding(tune(7)[20:40]), 3, 2)})
    (finding,) = done.json["findings"]
    assert (done.code, finding["source"], finding["reference"]) == (1, "airs.abc#7", "refs/airs.abc")
    assert (finding["transposition"], finding["time_ratio"], finding["shared_notes"]) == (3, 2, 20)
    shown = cli("clear", "cue.yaml", "--against", "refs").out
    for words in ('airs.abc#7 "Air 7"', "melody, notes 31-50", "Flute, bars 6-10", "Searched 29 references"):
        assert words in shown


def test_a_clean_cue_passes_with_no_certificate(cli, write):
    write({"refs/airs.abc": book(range(1, 100)), "cue.yaml": cue(tune("own", 200))})
    done = cli("clear", "cue.yaml", "--against", "refs")
    assert done.code == 0
    assert "Searched 99 references. Finding nothing is no certificate" in done.out


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        (lambda pitch, length: [(pitch + 3, length)], "2 changed notes"),
        (lambda pitch, length: [(pitch + 12, length)], "2 notes moved by an octave"),
        (lambda pitch, length: [(pitch, length / 2)] * 2, "2 split notes"),
    ],
)
def test_an_altered_passage_is_found_and_its_changes_named(clear, edit, change):
    notes = tune(7)[20:38]
    notes[11:12], notes[5:6] = edit(*notes[11]), edit(*notes[5])
    (finding,) = clear({"refs/airs.abc": book(range(1, 30)), "cue.yaml": cue(holding(notes))}).json[
        "findings"
    ]
    assert finding["source"] == "airs.abc#7"
    assert change in finding["changes"]


def test_a_passage_in_a_new_rhythm_or_in_none_is_found(clear):
    pitches = [pitch for pitch, _ in tune(7)[20:44]]
    done = clear({"refs/airs.abc": book(range(1, 30)), "cue.yaml": cue(holding([(p, 2) for p in pitches]))})
    assert "a new rhythm" in done.json["findings"][0]["changes"]
    assert sources(clear({"cue.yaml": text(plan("CUE", pitches[:14]))})) == ["airs.abc#7"]


def test_an_inner_part_is_screened_and_so_is_a_reference_s(clear):
    high = [(SCALE[10 + k % 5], length) for k, (_, length) in enumerate(tune("flute", 80))]
    files = {"refs/a.abc": abc(tune(1)), "cue.abc": abc(high, holding(tune(1)[8:32]))}
    assert sources(clear(files, "cue.abc")) == ["a.abc"]
    assert sources(clear({"refs/b.abc": abc(high, tune(2)), "cue.yaml": cue(tune(2)[8:40])})) == ["b.abc"]


def test_a_short_head_cell_is_found_only_as_an_opening(clear):
    files = {"refs/ode.abc": ODE, "refs/airs.abc": book(range(1, 20))}
    (finding,) = clear(files | {"cue.yaml": text(plan("CUE", "F#4 F#4 G4 A4 A4 G4 F#4 E4"))}).json["findings"]
    assert (finding["source"], finding["shared_notes"], finding["transposition"]) == ("ode.abc", 8, 2)
    assert sources(clear({"cue.yaml": text(plan("CUE", "G4 F4 E4 D4 C4 C4"))})) == []


@pytest.mark.parametrize("figure", [[60, 62], [60], [60, 67, 64, 67], SCALE[3:11] + SCALE[9:3:-1]])
def test_nobody_owns_a_trill_a_pedal_an_arpeggio_or_a_scale(clear, figure):
    notes = [(pitch, 1) for pitch in figure] * (64 // len(figure))
    files = {"refs/a.abc": abc([*tune(1, 20), *notes, *tune(2, 20)]), "cue.yaml": cue(holding(notes))}
    assert sources(clear(files)) == []


def test_each_piece_of_material_is_reported_once(clear):
    first, second = tune(1, 120)[:20], tune(1, 120)[90:110]
    hook = {"head_cell": [pitch for pitch, _ in first[:12]]}
    notes = [*holding(first), *first, *tune("link", 30), *second]
    done = clear({"refs/a.abc": abc(tune(1, 120)), "cue.yaml": cue(notes, hook=hook)})
    assert sources(done) == ["a.abc", "a.abc"]


def test_many_variants_give_few_findings_and_clearing_some_hides_no_other(clear):
    names = [f"{at:02}.abc" for at in range(40)]
    files = {f"refs/{name}": abc([*tune(name, 8), *tune(1)]) for name in names} | {"refs/z.abc": abc(tune(2))}
    notes = [*tune(1), *tune(2)[10:26]]
    done = clear(files | {"cue.yaml": cue(notes)})
    assert len(sources(done)) == MOST_REFERENCES + 1
    named = [name for one in done.json["findings"] for name in (one["source"], *one.get("also_in", ()))]
    assert sorted(named) == [*names, "z.abc"]
    uses = [{"source": name, "licence": "public domain"} for name in names[:-1]]
    assert sources(clear({"cue.yaml": cue(notes, cleared_uses=uses)})) == ["39.abc", "z.abc"]


def test_a_file_is_not_matched_against_itself_but_a_plan_that_uses_it_is(clear):
    files = {"refs/a.abc": abc(tune(1)), "refs/b.abc": abc(tune(2))}
    assert sources(clear(files, "refs/a.abc")) == []
    assert sources(clear({"refs/copy.abc": abc(tune(1))}, "refs/a.abc")) == ["copy.abc"]
    assert sources(clear({"cue.yaml": "cue_id: CUE\nmelody: {score: refs/b.abc}\n"})) == ["b.abc"]


def test_a_plan_and_its_score_are_one_reference(clear):
    files = {"refs/old.yaml": "cue_id: OLD\nmelody: {score: old.abc}\n", "refs/old.abc": abc(tune(1))}
    assert sources(clear(files | {"cue.yaml": cue(tune(1)[:30])})) == ["old.yaml"]
    assert sources(clear({}, "refs/old.abc")) == sources(clear({}, "refs/old.yaml")) == []


def test_other_files_pass_and_broken_references_are_reported_every_time(clear):
    others = {
        "refs/ci.yml": "on: [push",
        "refs/tags.json": "[1]",
        "refs/feed.xml": "<rss/>",
        "refs/e.yaml": "",
    }
    sung = {"refs/song.yaml": "cue_id: SONG\nlyrics: gone.txt\n", "refs/schema.json": json_schema()}
    assert (
        clear(others | sung | {"refs/a.abc": abc(tune(1)), "cue.yaml": cue(tune(2))}).json["findings"] == []
    )
    broken = {"refs/cut.mid": b"MThd", "refs/old.yaml": "cue_id: OLD\nmelody: {score: gone.mid}\n"}
    for done in (clear(broken), clear()):
        assert done.code == 1
        assert [(one["rule"], one["path"], one["line"]) for one in done.json["findings"]] == [
            ("unreadable-catalogue", "refs/cut.mid", 1),
            ("unreadable-catalogue", "refs/old.yaml", 2),
        ]


def test_tunes_of_one_number_are_cleared_apart(clear):
    uses = [{"source": "a.abc#1", "licence": "public domain"}]
    files = {"refs/a.abc": abc(tune(1)) + abc(tune(2)), "cue.yaml": cue(tune(1) + tune(2), cleared_uses=uses)}
    assert sources(clear(files)) == ["a.abc#1.2"]


def test_a_score_that_needs_exporting_is_not_passed_over_in_silence(cli, write):
    write({"refs/a.abc": abc(tune(1)), "refs/temp.mscz": b"PK", "cue.yaml": cue(tune(2))})
    assert "Not searched: temp.mscz" in cli("clear", "cue.yaml", "--against", "refs").out


def test_a_catalogue_with_no_melodies_says_so(clear):
    done = clear({"refs/song.txt": "Some words to sing\n", "cue.yaml": cue(tune(1))})
    assert done.code == 2
    assert "holds no reference" in done.err


def test_check_screens_every_plan(cli, write):
    plans = {f"plans/{k}.yaml": cue(tune(k)[:30]).replace("CUE", f"C{k}") for k in (1, 2, 99)}
    write(plans | {"refs/airs.abc": book(range(1, 9)), "plangate.toml": 'catalogue = "refs"\n'})
    assert sources(cli("check", "plans", "--format", "json")) == ["airs.abc#1", "airs.abc#2"]


@pytest.mark.parametrize("settled", [0, 2])
def test_the_index_follows_edits_additions_and_removals(clear, tmp_path, monkeypatch, settled):
    monkeypatch.setattr(fingerprint, "SETTLED_SECONDS", settled)
    notes, file = tune(1), tmp_path / "refs/a.abc"
    assert sources(clear({"refs/a.abc": abc(notes[::-1]), "cue.yaml": cue(notes)})) == []
    before = file.stat()
    file.write_text(abc(notes), newline="")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    assert sources(clear()) == ["a.abc"]
    files = {"refs/in/b.yaml": "cue_id: B\nmelody: {score: ../../b.abc}\n", "b.abc": abc(notes)}
    assert sources(clear(files)) == ["a.abc", "in/b.yaml"]
    assert sources(clear({"b.abc": abc(tune(2))})) == ["a.abc"]
    file.unlink()
    assert sources(clear()) == []


def test_the_index_is_made_once_and_a_damaged_cache_changes_nothing(clear, write, monkeypatch):
    files = {"refs/airs.abc": book(range(1, 9)), "cue.yaml": cue(holding(tune(7)[20:40]))}
    first = clear(files)
    for damage in (lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"x" + data[-8:]):
        for entry in cache.folder().iterdir():
            entry.write_bytes(damage(entry.read_bytes()))
        assert clear() == first
    monkeypatch.setattr(index, "read_all", None)
    # As after a fresh checkout: the same contents, written anew.
    assert clear(files) == first


@needs_git
def test_in_ci_a_link_out_of_the_repository_is_not_read(
    clear, write, tmp_path, tmp_path_factory, monkeypatch
):
    (outside := tmp_path_factory.mktemp("outside") / "a.abc").write_text(abc(tune(1)))
    write({"refs/b.yaml": text(plan("B", OTHER)), "plans/cue.yaml": cue(tune(1))})
    (tmp_path / "refs/a.abc").symlink_to(outside)
    commit(tmp_path)
    assert sources(clear({}, "plans/cue.yaml")) == ["a.abc"]
    monkeypatch.setenv("CI", "true")
    assert [one["rule"] for one in clear({}, "plans/cue.yaml").json["findings"]] == ["unreadable-catalogue"]


def hits(references, *cues):
    roles = np.ones(len(references), dtype=np.int32)
    return list(screen.screen(shelve(references), roles, [[Melody(()), one] for one in cues]))


def test_a_larger_catalogue_asks_for_more():
    def best(tunes, notes):
        (found,) = hits([line(tune(seed)) for seed in range(tunes)], line(holding(tune(0)[20 : 20 + notes])))
        return max((hit.passage.rarity for hit in found if hit.line == 0), default=0)

    assert best(1, 16) > 4 * best(500, 16) > 0
    assert any(best(1, notes) and not best(500, notes) for notes in range(7, 13))


def test_a_catalogue_in_a_narrow_style_does_not_flag_all_of_that_style():
    rng = random.Random(0)
    tunes = [
        [(rng.choice((60, 62, 64, 67, 69)), rng.choice((1, 2, 4))) for _ in range(60)] for _ in range(860)
    ]
    cells = [line(notes[:16]) for notes in (tunes[0], *tunes[800:])]
    copy, *clean = hits([line(notes) for notes in tunes[:800]], *cells)
    assert 0 in {hit.line for hit in copy}
    assert sum(map(bool, clean)) <= 2


@settings(max_examples=25)
@given(st.integers(0, 19), st.integers(0, 40), st.integers(-12, 12), st.sampled_from([0.5, 1, 1.5, 2]))
def test_neither_key_nor_speed_nor_other_cues_change_a_result(source, start, shift, speed):
    references, notes = [line(tune(seed)) for seed in range(20)], holding(tune(source)[start : start + 20])
    (alone,) = hits(references, line(notes))
    assert source in {hit.line for hit in alone}
    moved = line([(pitch + shift, length * speed) for pitch, length in notes])
    assert hits(references, line(tune(3)), moved, line(tune(4, 3)))[1] == alone


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 127), st.integers(0, 3)), min_size=1, max_size=40),
        min_size=1,
        max_size=3,
    )
)
def test_any_lines_give_passages_that_lie_within_them(tunes):
    lines = [line(notes) for notes in tunes] + [Melody(line(tunes[0]).pitches)]
    for ours, found in zip(lines, hits(lines, *lines), strict=True):
        for theirs, passage in found:
            assert 0 <= passage.notes_a[0] < passage.notes_a[-1] < len(ours.pitches)
            assert 0 <= passage.notes_b[0] < passage.notes_b[-1] < len(lines[theirs].pitches)


def test_the_weights_are_of_the_engine_s_terms():
    pitch, rhythm, opening, closing, *_ = screen.reading_of(follow(shelve([line(tune(1))]), [line(tune(1))]))
    assert set(screen_weights.WITHOUT_RHYTHM) <= {*pitch, *opening, *closing}
    assert set(screen_weights.WITH_RHYTHM) <= {*pitch, *rhythm, *opening, *closing}


def test_an_arrangement_that_is_copied_whole_is_one_finding(cli, write):
    score = "X:1\nL:1/8\nK:C\nV:1\nc2 ge a3 f|d2 b^g e3 c|f2 _ed _B3 G|A2 ^c^f d4|\n"
    score += "V:2\nC,3 G, E,2 _B,F,|A,3 ^D, G,2 B,,E,|_A,3 C, ^F,2 D,^G,|A,,3 E, D,4|"
    write({"catalogue/temp.abc": score, "cue.abc": score})
    assert len(cli("clear", "cue.abc", "--against", "catalogue", "--format", "json").json["findings"]) == 1
