import numpy as np
import pytest
import soundfile
import soxr

from plangate.audio import salience
from plangate.audio.hooks import Bar, find_hook
from plangate.audio.partials import RATE
from plangate.audio.salience import hear, hear_samples
from plangate.errors import UnreadableError
from tests.audio.players import HOOK, Track


@pytest.fixture(scope="module")
def samples():
    return Track(8).play(HOOK, 2).samples()


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".ogg", ".mp3"])
def test_a_stereo_file_of_each_format(tmp_path, samples, suffix):
    path = tmp_path / f"cue{suffix}"
    soundfile.write(path, np.repeat(soxr.resample(samples, RATE, 32000)[:, None], 2, axis=1), 32000)
    recording, condition = hear(path)
    assert condition.remark is None
    assert [round(heard.start) for heard in find_hook(recording, HOOK)] == [2]


def test_a_copy_is_recalled_from_the_cache(tmp_path, samples, monkeypatch):
    for name in ("a.wav", "b.wav"):
        soundfile.write(tmp_path / name, samples, RATE)
    first, _ = hear(tmp_path / "a.wav")
    monkeypatch.delattr(salience, "stream")
    assert np.array_equal(hear(tmp_path / "b.wav")[0].features, first.features)


def test_silent_clipped_and_truncated_files(tmp_path, samples):
    path = tmp_path / "cue.wav"
    soundfile.write(path, samples * 1e-4, RATE, "FLOAT")
    recording, condition = hear(path)
    assert condition.silent and find_hook(recording, HOOK, bar=Bar.LENIENT) == []
    soundfile.write(path, np.clip(samples * 6, -1, 1), RATE)
    recording, condition = hear(path)
    assert condition.clipped and find_hook(recording, HOOK)
    path.write_bytes(path.read_bytes()[:50_000])
    with pytest.raises(UnreadableError, match="truncated"):
        hear(path)


def test_loudness_and_the_size_of_the_pieces_change_nothing(samples, monkeypatch):
    whole = hear_samples([samples]).sounding
    monkeypatch.setattr(salience, "_FRAMES_AT_ONCE", 45)
    assert np.allclose(hear_samples(np.array_split(samples, 7)).sounding, whole, atol=0.01)
    assert np.allclose(hear_samples([samples / 20]).sounding, whole, atol=0.05)
