import io
import zipfile

import pytest

from plangate.errors import UnreadableError
from tests.melody.makers import musicxml, note

TIE, BACK = '<tie type="start"/>', "<backup><duration>2</duration></backup>"
REPEAT = '<barline><repeat direction="backward"/></barline>'
C, D, E, F = (note(name, 2) for name in ("C4", "D4", "E4", "F4"))


def ending(number, bar):
    start, stop = (
        f'<barline><ending number="{number}" type="{kind}"/></barline>' for kind in ("start", "stop")
    )
    return start + bar + stop


def words(text):
    return f"<direction><direction-type><words>{text}</words></direction-type></direction>"


def transposed(semitones, octaves=0):
    change = f"<chromatic>{semitones}</chromatic><octave-change>{octaves}</octave-change>"
    return f"<attributes><transpose>{change}</transpose></attributes>"


def zipped(data, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
        root = '<container><rootfiles><rootfile full-path="b.xml"/></rootfiles></container>'
        for name, content in {"META-INF/container.xml": root, "a.xml": "<other/>", "b.xml": data}.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("bars", "expected"),
    [
        ([note("G4", 2, TIE), note("G4", 2, TIE), note("G4") + note("G4")], "G4 G4"),
        ([note("A4", 0, "<grace/>") + C, D], "C4 D4"),
        ([note("A4", 2, "<cue/>"), D], "D4"),
        (["<harmony><root><root-step>G</root-step></root><kind>major</kind></harmony>" + C], "C4"),
        ([C + note("G4", 2, "<chord/>"), D], "G4 D4"),
        ([transposed(-2) + D, transposed(-7, -1) + D], "C4 G2"),
        ([C, ending(1, D) + REPEAT, ending(2, E), F], "C4 D4 C4 E4 F4"),
        ([C + REPEAT.replace("/>", ' times="3"/>'), D], "C4 C4 C4 D4"),
        ([C, D + words("Fine"), E + words("D.C. al Fine")], "C4 D4 E4 C4 D4"),
        ([C, words("Segno") + D + words("To Coda"), E + words("D.S. al Coda"), F], "C4 D4 E4 D4 F4"),
        (
            [
                note("E5", 2, TIE + "<voice>1</voice>") + BACK + note("C4", 2, "<voice>2</voice>"),
                note("E5", 2),
            ],
            "E5",
        ),
    ],
)
def test_sounding_notes_in_played_order(names, bars, expected):
    assert names(".musicxml", musicxml(Horn=bars)) == expected


def test_a_repeated_bar_keeps_its_written_number(read):
    melody = read(".xml", musicxml(Horn=[note("") + note("C4"), D + REPEAT])).melody
    assert melody[1:] == ((1, 2, 5, 6), (1, 2, 1, 2), ("Horn",) * 4, (1, 2, 1, 2), (2, 1, 2, 1))


def test_percussion_is_left_out(read):
    clef = "<attributes><clef><sign>percussion</sign></clef></attributes>"
    text = musicxml(Snare=[clef + F], Kit=[E], Horn=[C])
    text = text.replace(
        "Kit</part-name>", "Kit</part-name><midi-instrument><midi-channel>10</midi-channel></midi-instrument>"
    )
    assert [part.parts[0] for part in read(".xml", text).parts] == ["Horn"]


def test_compressed_and_utf16_files(names):
    text = musicxml(Horn=[C, D])
    assert names(".mxl", zipped(text)) == names(".xml", text.encode("utf-16")) == "C4 D4"


SCORE = musicxml(Horn=[C, D])
BAD = {
    "cut short or damaged \\(": lambda: SCORE[:-30],
    "compressed MusicXML is cut short": lambda: zipped(SCORE)[:-30],
    "compressed MusicXML is cut short or damaged": lambda: zipped(SCORE, zipfile.ZIP_BZIP2),
    "not a MusicXML score": lambda: "<project/>",
    "unpacks to more than": lambda: zipped(b" " * (65 << 20)),
    "XML entities": lambda: (
        '<!DOCTYPE s [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + SCORE.replace("Horn<", "&b;<")
    ),
    "declares XML entities": lambda: '<!DOCTYPE s [<!ENTITY a SYSTEM "other.txt">]>' + SCORE,
    "nested deeper": lambda: "<a>" * 1000,
    "longer than the limit": lambda: "<a " + "b" * (2 << 20),
    "limit of 50,000 bars": lambda: musicxml(Horn=[C + REPEAT.replace("/>", ' times="999999999"/>')]),
    "limit of 800,000 beats": lambda: musicxml(
        Horn=[f"<forward><duration>{10**12}</duration></forward>" + C]
    ),
    "impossible duration": lambda: musicxml(Horn=[note("C4", -1) + D]),
    "an impossible duration": lambda: musicxml(Horn=[C + note("G4", 10**12, "<chord/>")]),
    "malformed": lambda: SCORE.replace("<step>C", "<step>X"),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_files_name_their_cause(read, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(".mxl", BAD[cause]())
