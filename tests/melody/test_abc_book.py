import pytest

from plangate.errors import UnreadableError
from plangate.melody.score import read_tunes
from tests.melody.makers import abc


@pytest.mark.parametrize(
    ("key", "body", "expected"),
    [
        ("C", "^F A F2|F4|", "F#4 A4 F#4 F4"),
        ("C", "^F4-|F2 F2|", "F#4 F4"),
        ("Dmix", "F c =F c'|", "F#4 C5 F4 C6"),
        ("C", "F4|[K:D] F4|\nK:F\nB4|", "F4 F#4 Bb4"),
        ("C", '"Am"C, "G7"D, z2|', "C3 D3"),
        ("C", "TC ~D !fermata!E {ag}HF|", "C4 D4 E4 F4"),
        ("C", "[CEG]2 [FA]2|", "G4 A4"),
        ("C", "|:C2 A2::D4:|", "C4 A4 C4 A4 D4 D4"),
        ("C", "C4|1 D4:|2 E4|]F4|", "C4 D4 C4 E4 F4"),
        ("C", "C4[|]:|D4|", "C4 C4 D4"),
        ("C", 'C4 "Fine"||D4 "D.C."|]', "C4 D4 C4"),
        ("C", "C4| % D4|\nw: a bad cab\nE4|\n\nA fine air, heard at the fair.", "C4 E4"),
        ("C transpose=-2", "D4|", "C4"),
    ],
)
def test_sounding_notes_in_played_order(names, key, body, expected):
    assert names(".abc", abc(body, key)) == expected


def test_rhythm_and_an_upbeat(read):
    melody = read(".abc", abc("G|A>B (3cde|f/ z/ g3|")).melody
    assert melody.durations == pytest.approx((1, 1.5, 0.5, 2 / 3, 2 / 3, 2 / 3, 0.5, 3))
    assert (melody.bars, melody.beats[:2]) == ((0, 1, 1, 1, 1, 1, 2, 2), (4, 1))


def test_sections_play_as_the_header_lists_them(names):
    assert names(".abc", abc("P:A\nC4|\nP:B\nD4|", header="P:A2BA\n")) == "C4 C4 D4 C4"


def test_voices_are_parts(names):
    text = abc('V:1 name="Flute"\ncdef|\nV:2 name="Cello"\nC,2 G,2|')
    assert (names(".abc", text), names(".abc", text, part="cello")) == ("C5 D5 E5 F5", "C3 G3")


def test_a_book_needs_a_tune_number(names):
    book = abc("C4|", number=3) + "\n" + abc("D4|", number=7)
    assert names(".abc", book.replace("\n", "\r\n"), tune=7) == "D4"
    for tune in (None, 4):
        with pytest.raises(UnreadableError, match=r"3 \(Tune 3\) or 7 \(Tune 7\)") as raised:
            names(".abc", book, tune=tune)
        assert raised.value.key == "tune"


def test_one_bad_tune_spoils_no_other(tmp_path, write):
    write({"book.abc": abc("C4 [DF") + abc("D4|", number=2)})
    bad, good = cold = read_tunes(tmp_path / "book.abc")
    assert "line 6 opens a [" in bad.error
    assert good.score.melody.pitches == (62,)
    assert read_tunes(tmp_path / "book.abc") == cold


def test_a_book_of_too_many_tunes_is_refused_whole(tmp_path, write):
    write({"book.abc": "X:1\n" * 60_000})
    assert ["50,000 tunes" in tune.error for tune in read_tunes(tmp_path / "book.abc")] == [True]


BAD = {
    "no K: line": "X:1\nT:Air\n",
    "line 5 has a key": abc("C4|", "Q#"),
    "not a note length": abc("C/0|"),
    "500,000 notes": abc("P:A\n" + "a/8b/8c/8d/8" * 1000 + ":::::::::|", header="P:(A9)9\n"),
    "50,000 bars": abc("Z9999|" * 6 + "C|"),
    "bars in all its parts": abc("".join(f"V:{n}\nc|\n" for n in range(200)) + "Z9999|c|"),
    "characters in a tune": abc(("z" * 90_000 + "\n") * 30),
    "1,000,000 lines": abc("\n" * 1_000_000),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_files_name_their_cause(read, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(".abc", BAD[cause])
