"""Controls with planted answers, and the breakages that each must catch."""

import numpy as np
import pytest

from plangate import Gate, check, licence
from plangate.match import run
from tests.plans import LONG, OTHER, ROOT, THIRD, TUNE, plan, ref, up


def reuse(*plans):
    *accepted, candidate = plans
    return [finding for finding in Gate(accepted).check(candidate).findings if finding.reprise]


def facts(findings):
    return [(f.details["shared_notes"], f.details["licensed_notes"], f.details["licence"]) for f in findings]


def test_round_2_fails_on_all_three_pairs():
    outcome = check(ROOT / "fixtures/round2")
    assert (outcome.plans, outcome.pairs, outcome.errors) == (3, 3, 3)
    assert facts(outcome.findings) == [(6, 4, "shared-ancestor")] * 3
    assert {(f.rule, f.details["excess"]) for f in outcome.findings} == {("undeclared-reprise", 3.0)}
    assert all("2 notes past the licence" in f.remarks[-1] for f in outcome.findings)


def test_round_1_flags_few_of_its_independent_pairs():
    outcome = check(ROOT / "fixtures/round1")
    assert (outcome.plans, outcome.pairs) == (32, 496)
    assert sum("excess" in finding.details for finding in outcome.findings) <= 6
    assert len({frozenset(f.cues) for f in outcome.findings if f.severity == "error"}) <= 10


def test_the_example_passes_with_no_warning():
    outcome = check(ROOT / "examples/harbour/plans", strict=True)
    assert outcome.findings == ()
    assert outcome.pairs > 20


@pytest.mark.parametrize("semitones", [-13, -5, 0, 1, 7, 12])
def test_transposition(semitones):
    [finding] = reuse(plan("A"), plan("B", up(TUNE, semitones)))
    assert (finding.rule, finding.details["transposition"]) == ("undeclared-reprise", semitones)


def test_augmentation():
    rhythm = [1, 0.5, 0.5, 2, 1, 3]
    [finding] = reuse(plan("A", durations=rhythm), plan("B", durations=[2 * beats for beats in rhythm]))
    assert (finding.rule, finding.details["time_ratio"]) == ("undeclared-reprise", 2)


def test_contained_fragment():
    [finding] = reuse(plan("A", [50, 51, *LONG, 40]), plan("B", up(LONG[1:8], 3)))
    assert (finding.details["shared_notes"], finding.related.label) == (7, "head cell, notes 4-10")


def test_three_note_gesture():
    assert reuse(plan("A", [60, 67, 66, 59, 61]), plan("B", [62, 69, 68, 72, 50])) == []
    assert reuse(plan("A", [60, 67, 66]), plan("B", [60, 67, 66])) == []


def test_common_steps_are_chance():
    assert (
        reuse(plan("A", [60, 62, 64, 62, 60, 62, 60, 58]), plan("B", [65, 63, 65, 67, 65, 63, 61, 63])) == []
    )


def test_repeated_notes():
    a = [50, 61, 53, 67, 55, 58, 52, 71, *[60] * 8]
    b = [*[64] * 8, 65, 63, 67, 62, 69, 60, 73, 58]
    assert reuse(plan("A", a), plan("B", b)) == []


def test_short_cells_are_the_same_only_in_the_same_rhythm():
    cell = [60, 62, 64, 60]
    [finding] = reuse(plan("A", cell, durations=[1, 1, 2, 1]), plan("B", up(cell, 2), durations=[2, 2, 4, 9]))
    assert finding.rule == "same-head-cell"
    assert reuse(plan("A", cell, durations=[1, 1, 2, 1]), plan("B", cell, durations=[3, 1, 1, 1])) == []


@pytest.mark.parametrize("name", ["A", "THEME", "FAMILY"])
def test_direct_licence(name):
    source = plan("A", theme_id="THEME", theme_family="FAMILY")
    assert reuse(source, plan("B", TUNE, ref(name))) == []
    assert reuse(plan("B", TUNE, ref(name, 6)), source) == []


def test_a_parent_is_a_direct_licence():
    assert reuse(plan("A"), plan("B", parent={"parent": "A", "notes": 6})) == []
    assert facts(reuse(plan("A"), plan("B", parent={"parent": "A", "notes": 4}))) == [(6, 4, "direct")]


def test_a_licence_is_bounded():
    assert facts(reuse(plan("A"), plan("B", TUNE, ref("A", 5)))) == [(6, 5, "direct")]


def test_shared_ancestor_covers_the_smaller_quotation():
    def quoting(name, notes):
        return plan(name, parent={"parent": "WORLD", "notes": notes})

    assert reuse(quoting("A", 6), quoting("B", 9)) == []
    assert facts(reuse(quoting("A", 5), quoting("B", 9))) == [(6, 5, "shared-ancestor")]


def test_ten_cues_need_ten_references():
    assert reuse(plan("MAIN"), *(plan(f"C{n}", up(TUNE, n), ref("MAIN")) for n in range(10))) == []


def test_shared_ancestor_covers_only_its_own_material():
    [finding] = reuse(plan("MAIN", OTHER), plan("A", LONG, ref("MAIN")), plan("B", LONG, ref("MAIN")))
    assert finding.details["licence"] == "shared-ancestor"
    assert finding.details["licensed_notes"] < 4


@pytest.mark.parametrize("keys", [{"theme_id": "T"}, {"theme_family": "F"}])
def test_kinship_licenses_nothing(keys):
    assert facts(reuse(plan("A", **keys), plan("B", **keys))) == [(6, 0, "none")]


def test_a_chain_licenses_nothing():
    [finding] = reuse(plan("A"), plan("B", TUNE, ref("A")), plan("C", TUNE, ref("B")))
    assert (finding.cues, finding.details["licence"]) == (("C", "A"), "none")


@pytest.mark.parametrize("node", [None, "", "TODO", "<tbd>"])
def test_a_reference_with_no_earned_node(node):
    outcome = Gate([plan("A")]).check(plan("B", TUNE, ref("A", earned_at=node)))
    assert {finding.rule for finding in outcome.findings} == {"unearned-reference", "undeclared-reprise"}


def test_a_faulty_bound_licenses_nothing():
    assert facts(reuse(plan("A"), plan("B", TUNE, ref("A", "four")))) == [(6, 0, "none")]


def test_a_second_passage_needs_a_second_declaration():
    second = [*THIRD, 55, 64]
    a = {"cue_id": "A", "melody": {"notes": [*LONG, 40, 40, 41, 43, 45, 47, *second]}}
    b = {"cue_id": "B", "melody": {"notes": [*up(second, 2), 90, 88, 88, 86, *LONG, 30, *up(LONG, 5)]}}
    assert facts(reuse(a, b | {"leitmotif_references": [ref("A", 10)]})) == [(10, 0, "direct")]
    assert reuse(a, b | {"leitmotif_references": [ref("A", 10), ref("A", 10)]}) == []
    assert reuse(a, b | {"leitmotif_references": [ref("A")]}) == []


def test_breakage_no_chance_correction(monkeypatch):
    monkeypatch.setattr(run.Cells, "chance", lambda self, a, b: np.zeros(len(a)))
    with pytest.raises(AssertionError):
        test_common_steps_are_chance()


def test_breakage_no_distinct_interval_guard(monkeypatch):
    runs = run.Cells.runs

    def unguarded(*arguments):
        return (found._replace(counts=np.ones_like(found.counts)) for found in runs(*arguments))

    monkeypatch.setattr(run.Cells, "runs", unguarded)
    with pytest.raises(AssertionError):
        test_repeated_notes()


def test_breakage_unbounded_licence(monkeypatch):
    between = licence.Licences.between
    monkeypatch.setattr(
        licence.Licences, "between", lambda *a: tuple(one._replace(notes=None) for one in between(*a))
    )
    with pytest.raises(AssertionError):
        test_a_licence_is_bounded()
