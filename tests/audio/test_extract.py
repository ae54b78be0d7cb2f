import numpy as np
import pytest

from plangate.audio.extract import extract_hook
from plangate.audio.hooks import find_hook
from plangate.audio.line import leading_line
from plangate.audio.partials import RATE
from plangate.audio.salience import hear_samples
from tests.audio.players import HOOK, OTHER, Track, tune


def test_the_leading_line_has_repeated_notes_and_rests():
    played = tune([67, 67, 67, 63, 65, 65, 65, 62], [1, 1, 1, 3, 1, 1, 1, 3])
    line = leading_line(Track(9, backing=0).play(played, 1).heard())
    assert tuple(note.pitch for note in line) == played.pitches
    assert [note.start for note in line] == pytest.approx([1 + onset / 2 for onset in played.onsets], abs=0.1)


def test_the_hook_is_the_phrase_that_returns():
    track = Track(30, backing=0.5).play(OTHER, 1).play(HOOK, 8).play(HOOK, 16, shift=2).play(HOOK, 24)
    hook = extract_hook(track.heard())
    assert np.diff(hook.melody.pitches[:10]).tolist() == np.diff(HOOK.pitches).tolist()
    assert round(hook.start) in (8, 16, 24) and hook.statements == 3
    (elsewhere,) = find_hook(Track(10).play(HOOK, 3, shift=-4).heard(), hook.melody, 60)
    assert (hook.melody.pitches[0] + elsewhere.transposition) % 12 == (HOOK.pitches[0] - 4) % 12


def test_a_second_extraction_is_recalled(monkeypatch):
    first, other = (Track(20).play(hook, 1).play(hook, 11).heard() for hook in (HOOK, OTHER))
    hook = extract_hook(first)
    assert extract_hook(other).melody.pitches != hook.melody.pitches
    monkeypatch.delattr("plangate.audio.extract.find_hook")
    assert extract_hook(first) == hook


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(RATE),
        np.random.default_rng(0).normal(0, 0.1, 9 * RATE),
        np.sin(np.arange(9 * RATE) / 4),
    ],
)
def test_silence_noise_and_a_drone_have_no_hook(samples):
    assert extract_hook(hear_samples([samples.astype(np.float32)])) is None
