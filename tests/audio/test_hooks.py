import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from plangate.audio.hooks import Bar, colour_change, find_hook, searchable
from plangate.audio.partials import RATE
from plangate.audio.salience import hear_samples
from plangate.audio.sighting import as_written
from plangate.audio.steps import steps_of
from plangate.melody import Melody
from tests.audio.players import CELL, FLUTE, HOOK, OTHER, REED, SINE, Track, passage, tune, wander


@pytest.fixture(scope="module")
def twice():
    return Track(24, backing=0.6).play(HOOK, 2, colour=FLUTE).play(HOOK, 12, shift=5, beat=0.75).heard()


def test_each_statement_has_its_time_key_and_speed(twice):
    first, second = find_hook(twice, HOOK, 120)
    assert [first.start, second.start] == pytest.approx([2, 12], abs=0.2)
    assert [first.end, second.end] == pytest.approx([6.3, 18.5], abs=0.8)
    assert (first.transposition, second.transposition) == (0, 5)
    assert [first.time_ratio, second.time_ratio] == pytest.approx([1, 1.5], abs=0.06)
    assert first.whole and first.strict and first.lift > 1.5
    assert first.notes == tuple(range(10))


def test_statements_differ_in_register_and_colour(twice):
    first, second = find_hook(twice, HOOK, 120)
    assert second.register - first.register == pytest.approx(5)
    assert (colour_change(first, second), colour_change(second, first)) == ("brighter", "darker")


def test_one_instrument_in_two_keys_has_one_colour():
    assert colour_change(*find_hook(Track(16).play(HOOK, 1).play(HOOK, 9, shift=3).heard(), HOOK)) is None


def test_notes_alone_are_enough_in_any_octave(twice):
    first, second = find_hook(twice, Melody(tuple(pitch - 24 for pitch in HOOK.pitches)))
    assert (first.transposition, first.time_ratio) == (0, None)
    assert second.pace / first.pace == pytest.approx(1.5, abs=0.08)


@pytest.mark.parametrize("bar", Bar)
def test_another_tune_is_not_heard(twice, bar):
    assert find_hook(twice, OTHER, 120, bar) == []


@settings(max_examples=8)
@given(st.integers(-9, 12), st.floats(0.5, 2), st.floats(-0.4, 0.4), st.sampled_from([REED, FLUTE, SINE]))
def test_any_key_speed_and_tuning(shift, ratio, detuning, colour):
    samples = Track(12).play(HOOK, 1, shift, 0.5 * ratio, colour).samples()
    detuned = soxr.resample(samples, RATE * 2 ** (detuning / 12), RATE)
    (heard,) = find_hook(hear_samples([detuned]), HOOK, 120)
    assert (heard.transposition - shift) % 12 == 0
    assert heard.time_ratio == pytest.approx(ratio, rel=0.1)


def test_a_render_that_ignores_the_rhythm():
    assert find_hook(Track(10).play(tune(HOOK.pitches, [1.5, 1.5, 0.6] * 3 + [2]), 1).heard(), HOOK, 120)


@pytest.mark.parametrize("hook", [CELL, Melody(CELL.pitches)])
def test_a_licence_covers_the_quotation_and_no_more(hook):
    quotation = tune([*CELL.pitches[:4], 76, 73, 74], [*CELL.durations[:4], 1, 1, 2])
    assert find_hook(Track(10).play(quotation, 2).heard(), hook, licensed=4) == []
    whole = Track(10).play(CELL, 2).heard()
    assert [len(heard.notes) for heard in find_hook(whole, hook, licensed=4)] == [6]
    assert find_hook(whole, hook, licensed=6) == []


def test_a_held_note_is_not_taken_for_the_repeated_notes_past_a_licence():
    hook = tune([62, 69, 66, 74, 71, 71, 71], [1, 1, 1, 1, 1, 1, 1])
    assert len(find_hook(Track(8, 0).play(hook, 1).heard(), hook, licensed=5)) == 1
    held = tune(hook.pitches[:5], [1, 1, 1, 1, 3])
    assert find_hook(Track(8, 0).play(held, 1).heard(), hook, licensed=5) == []


def test_part_of_a_long_hook_is_found_as_a_part():
    hook = wander(3, 16)
    (heard,) = find_hook(Track(12).play(passage(hook, 0, 9), 1).play(OTHER, 6.5).heard(), hook)
    assert not heard.whole
    assert set(range(8)) <= set(heard.notes) and len(heard.notes) < 13


@pytest.mark.parametrize("pitches", [(), (60,), (60, 60, 67, 67), (20, 100, 21, 99)])
def test_hooks_that_tell_nothing_are_not_searched(twice, pitches):
    assert not searchable(Melody(pitches))
    assert find_hook(twice, Melody(pitches), bar=Bar.LENIENT) == []


@pytest.mark.parametrize("durations", [[0] * 10, [1000] * 10, [1, 400, 0.001] * 3 + [1]])
def test_an_unplayable_rhythm_falls_back_on_the_notes(twice, durations):
    assert len(find_hook(twice, tune(HOOK.pitches, durations), 120)) == 2


@pytest.mark.parametrize("samples", [0, 1, 900, 5 * RATE])
@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_noise_and_scraps_hold_no_hook(samples, level):
    recording = hear_samples([np.random.default_rng(0).normal(0, level, samples).astype(np.float32)])
    assert find_hook(recording, HOOK, bar=Bar.LENIENT) == []


def test_a_statement_may_fill_the_recording_or_be_cut_off():
    samples = Track(5).play(HOOK, 0).samples()
    assert find_hook(hear_samples([samples[: int(3.7 * RATE)]]), HOOK)[0].whole
    assert not any(
        heard.whole for heard in find_hook(hear_samples([samples[: 2 * RATE]]), HOOK, bar=Bar.LENIENT)
    )


def test_a_voice_in_block_chords_is_placed_by_its_own_key_and_tempo():
    track = Track(10).play(HOOK, 2)
    for seed in range(3):
        track.play(tune([pitch - 7 for pitch in wander(seed, 10).pitches], HOOK.durations), 2)
    recording = track.heard()
    assert find_hook(recording, HOOK, 120) == []
    (heard,) = find_hook(recording, HOOK, 120, Bar.LENIENT)
    assert (round(heard.start), heard.transposition, heard.strict) == (2, 0, False)
    assert as_written(recording, steps_of(HOOK), 12.5).path.frames[0] == pytest.approx(50, abs=3)
    assert as_written(recording, steps_of(OTHER), 12.5) is None
