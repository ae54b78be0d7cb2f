import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from plangate import Gate, PlangateError, check
from tests.plans import LONG, OTHER, TUNE, files, plan, ref, up


def test_a_pipeline_keeps_the_distinct_candidates():
    gate = Gate()
    cells = [TUNE, OTHER, up(TUNE, 2), LONG, OTHER]
    assert [bool(gate.offer(plan(f"C{n}", cell))) for n, cell in enumerate(cells)] == [
        True,
        True,
        False,
        True,
        False,
    ]
    assert gate.accepted == ("C0", "C1", "C3")


def test_check_changes_nothing_and_writes_nothing(write, tmp_path):
    write(files(plan("A")))
    gate = Gate(tmp_path / "plans")
    [finding] = gate.check(plan("B")).findings
    assert str(finding).startswith("<B>:2:22: error[undeclared-reprise] B shares 6 notes with A")
    assert gate.check(plan("B", TUNE, ref("A"))).passed
    assert gate.accepted == ("A",)
    assert list(Path(os.environ["PLANGATE_CACHE_DIR"]).iterdir()) == []


def test_a_folder_brings_its_configuration_and_may_be_empty(write, tmp_path):
    write({"plangate.toml": '[rules]\nundeclared-reprise = "warning"', "plans/.keep": ""})
    gate = Gate(tmp_path / "plans")
    assert gate.offer(plan("A"))
    assert gate.offer(plan("B")).warnings == 1


def test_a_file_is_not_its_own_copy(write, tmp_path):
    write(files(plan("A"), plan("B", OTHER)))
    assert Gate(tmp_path / "plans").check(tmp_path / "plans/a.yaml")


def test_a_generators_own_types():
    candidate = plan(
        "B", np.array(TUNE), durations=(Fraction(1, 3), np.float32(0.5), 1, 1, 1, 1), seed=object()
    )
    assert [finding.rule for finding in Gate([plan("A")]).check(candidate).findings] == ["undeclared-reprise"]


def test_bad_plans():
    gate = Gate([plan("A")])
    assert [finding.rule for finding in gate.check(plan("B", "D F#4")).findings] == ["invalid-plan"]
    assert [finding.rule for finding in gate.check(plan("A", OTHER)).findings] == ["duplicate-cue"]
    with pytest.raises(PlangateError, match="no octave"):
        gate.accept(plan("B", "D F#4"))
    with pytest.raises(PlangateError, match="does not exist"):
        check("no such folder")
