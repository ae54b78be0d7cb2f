import pytest

from tests.melody.makers import RHYTHM, TUNE, abc, line, midi, track

BAND = midi(track(line(), b"Horn"), track(line([36, 43] * 6, [1]), b"Cello"))


def test_shows_the_notes_by_part_and_bar(cli, write):
    write({"a.mid": BAND})
    out = cli("melody", "a.mid").out
    assert "\nHorn\n  bar 1   | D4 A4 G4 Bb4 | F4 E4 D4 C4 | D4 F4 E4 A3 |\n" in out
    assert "Cello" in out


def test_a_repeat_starts_a_new_row(cli, write):
    write({"a.abc": abc("C2D2:|E4|")})
    assert cli("melody", "a.abc").out.endswith("  bar 1   | C4 D4 |\n  bar 1   | C4 D4 | E4 |\n")


def test_json(cli, write):
    write({"a.mid": BAND})
    found = cli("melody", "a.mid", "--format", "json").json
    assert (found["pitches"], found["durations"], found["onsets"][:3]) == (TUNE, RHYTHM, [0, 1, 1.5])
    narrowed = cli("melody", "a.mid", "--part", "2", "--bars", "2-2", "--format", "json").json
    assert narrowed["pitches"] == [36, 43, 36, 43]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["b.mid"], "b.mid can't be read: there is no such file"),
        (["a.mid", "--part", "Oboe"], "1 (Horn) or 2 (Cello)"),
        (["a.mid", "--bars", "9-2"], "--bars 9-2 is not a range"),
        (["a.abc"], "set --tune to one of"),
    ],
)
def test_errors(cli, write, arguments, cause):
    write({"a.mid": BAND, "a.abc": abc("C4|") + abc("D4|", number=2)})
    done = cli("melody", *arguments)
    assert (done.code, done.out, cause in done.err) == (2, "", True)
