import pytest

from plangate.errors import UnreadableError
from tests.melody.makers import kern


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["*k[b-]", "4b", "[4b-", "=2", "4b-]", "8qa", "4cc#"], "B4 Bb4 C#5"),
        (["*^", "4ee | 4c", "* | *^", "4dd | 4e | 4c", "*v | *v | *v", "4cc"], "E5 D5 C5"),
        (["4c 4g", "4r", "4d"], "G4 D4"),
        (["=1", "1c", "=2!|:", "1d", "=3:|!", "1e"], "C4 D4 D4 E4"),
        (["*>[A,B,A]", "*>A", "1c", "=2", "*>B", "1d"], "C4 D4 C4"),
    ],
)
def test_sounding_notes_in_played_order(names, rows, expected):
    assert names(".krn", kern("**kern", *rows, "*-")) == expected


def test_spines_are_parts_from_the_right_and_may_change_places(read):
    rows = ["**kern | **text | **kern", '*I"Bass | * | *I"Oboe', "2C | a | 4cc", ". | be | 4dd"]
    score = read(".krn", kern(*rows, "*x | * | *x", "4ee | c | 4G", "*- | *- | *-"))
    assert [(part.parts[0], part.pitches) for part in score.parts] == [
        ("Oboe", (72, 74, 76)),
        ("Bass", (48, 55)),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["**kern", "4c", "4d"], "cut short"),
        (["**kern | **kern", "4c", "*- | *-"], "line 2 has 1 tab-separated columns"),
        (["**kern", "4", "*-"], "line 2 has a token"),
        (["**text", "la", "*-"], "no \\*\\*kern spine"),
    ],
)
def test_bad_files_name_their_cause(read, rows, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(".krn", kern(*rows))
