import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate.audio.spectrum import cached, magnitudes

NOISE = np.random.default_rng(0).normal(size=1000).astype(np.float32)


def frames(blocks):
    return np.concatenate(list(magnitudes(blocks, 64, 16)))


@given(st.lists(st.integers(0, len(NOISE)), max_size=8))
def test_frames_do_not_depend_on_how_the_audio_arrives(cuts):
    assert np.allclose(frames(np.split(NOISE, sorted(cuts))), frames([NOISE]), atol=1e-6)


def test_a_full_scale_sine_reads_one_in_its_bin():
    frame = frames([np.sin(2 * np.pi * np.arange(640) / 8, dtype=np.float32)])[20]
    assert (frame.argmax(), frame.max()) == (8, pytest.approx(1, abs=1e-3))


def test_a_feature_is_kept_by_content_and_not_by_name(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_bytes(b"same")
    second.write_bytes(b"same")
    assert cached(first, "feature", lambda path: np.array([1])) == 1
    assert cached(second, "feature", lambda path: np.array([2])) == 1
    assert cached(first, "another", lambda path: np.array([3])) == 3
    first.write_bytes(b"else")
    assert cached(first, "feature", lambda path: np.array([4])) == 4
