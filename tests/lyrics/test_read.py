from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate.errors import UnreadableError
from plangate.lyrics import parse_lyrics, read_lyrics
from plangate.lyrics.read import SIZE_LIMIT

SUNG = ["grey", "gulls", "wheel", "nets", "hang", "dry"]
PIECES = ["[", "]", "<", ">", "{", "}", "(", ")", ":", ".", "00", "1", "ar", "Am", "Chorus", "x2", " ", "\t"]
PIECES += ["\n", "\r", "gull", "'", "海", "\u0301", "\ufeff", "\x1b", "\0", "Written by ", "©", "[00:01.00]"]


@pytest.mark.parametrize(
    "text",
    [
        "Grey gulls wheel\r\n\r\nNets hang dry\r\n",
        "\ufeffGrey gulls wheel\rNets hang dry",
        "[ti:Harbour [live]]\n[offset:+20]\n[00:01.20][01:01.20]Grey gulls wheel\n[00:04]Nets hang dry",
        "[00:01.20]<00:01.20>Grey gu<00:01.90>lls wheel\n[00:04.100]F: Nets hang dry",
        "[Verse 1: The Crew]\nGrey gulls wheel (x2)\nCHORUS:\nNets hang dry\n(Repeat chorus)",
        "Title: Harbour\nWritten by Trad and Anon\n1. Grey gulls wheel\n2) Nets hang dry\n© 1901",
        "{title: Harbour}\n[Am]Grey gu[G/B]lls wheel\nC   F#m7 | Gsus4\nNets hang dry",
    ],
)
def test_only_what_is_sung_is_read(tmp_path, text):
    path = tmp_path / "song.LRC"
    path.write_bytes(text.encode())
    assert [word.key for word in read_lyrics(path).words()] == SUNG


@pytest.mark.parametrize(
    "line",
    [
        "Bridge over the weir",
        "Written by Your hand on the sand",
        "[and the tide rolls in]",
        "Am I a fool",
        "A",
    ],
)
def test_sung_lines_that_look_like_labels_are_kept(song, line):
    assert song(line).text == line


@pytest.mark.parametrize(
    ("name", "data", "cause", "line"),
    [
        ("a.txt", b"gulls\ncaf\xe9", "line 2 is not UTF-8", 2),
        ("a.txt", "gulls".encode("utf-16"), "line 1 is not UTF-8", 1),
        ("a.txt", b"gulls\n\ng\0u\0", "line 3 holds a NUL byte", 3),
        ("a.txt", b" \n", "it is empty", 1),
        ("a.docx", b"gulls", "must be a .txt or .lrc file", 1),
        pytest.param("a.txt", b"a" * (SIZE_LIMIT + 1), "limit of 1 MiB", 1, id="too large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, data, cause, line):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UnreadableError, match=cause) as raised:
        read_lyrics(tmp_path / name)
    assert raised.value.line == line


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_is_refused_or_keeps_its_lines_and_columns(text):
    if "\0" in text:
        with pytest.raises(UnreadableError):
            parse_lyrics(text, Path("a.lrc"))
        return
    plain = text.replace("\r\n", "\n").replace("\r", "\n")
    for before, after in zip(plain, parse_lyrics(text, Path("a.lrc")).text, strict=True):
        assert after == before or (before != "\n" and after in " \u2060")
