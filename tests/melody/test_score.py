import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plangate import cache
from plangate.errors import UnreadableError
from plangate.melody.score import read_score
from tests.melody.makers import OTHER_TUNE, abc, kern, line, midi, musicxml, note, track, tune_midi

SAMPLES = {
    ".mid": midi(track(line(), b"Horn"), track(line(OTHER_TUNE))),
    ".xml": musicxml(Horn=[note("C4") + note("E4", 1, '<tie type="start"/>'), note("E4", 2)]).encode(),
    ".abc": abc('|:(3abc [ce]2-|[ce]>d z2 & DEF|1 Z2:|2 {g}a4 "D.C."|]').encode(),
    ".krn": kern(
        "**kern", "*M2/4", "*^", "4e | [4c", "=2 | =2", "4f | 4c]", "*v | *v", "=:|!", "*-"
    ).encode(),
}
JUNK = st.binary(max_size=3) | st.sampled_from([b"0", b"-1", b"9" * 400, b"nan", b"|:", b"*^", b"\t", b"\n"])


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=st.lists(st.tuples(st.integers(0, 600), st.integers(0, 3), JUNK), min_size=1, max_size=3))
def test_a_damaged_score_is_refused_or_gives_sound_lines(read, suffix, edits):
    data = bytearray(SAMPLES[suffix])
    for at, size, junk in edits:
        data[at % len(data) : at % len(data) + size] = junk
    with contextlib.suppress(UnreadableError):
        score = read(suffix, bytes(data))
        for melody in (score.melody, *score.parts):
            assert len(set(map(len, melody))) == 1
            assert all(a < b for a, b in pairwise(melody.onsets))
            assert min(melody.durations) > 0


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".mid", b"", "empty"),
        (".mid", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (".mscz", b"PK", "export it as MIDI or MusicXML"),
    ],
)
def test_what_is_no_score(read, suffix, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(suffix, content)


def test_a_huge_file_and_a_pipe_are_refused_unread(tmp_path):
    with (tmp_path / "huge.mid").open("wb") as file:
        file.truncate(1 << 30)
    os.mkfifo(tmp_path / "pipe.mid")
    for name, cause in (("huge.mid", "limit of 16 MiB"), ("pipe.mid", "a pipe")):
        with pytest.raises(UnreadableError, match=cause):
            read_score(tmp_path / name)


@pytest.mark.parametrize("suffix", SAMPLES)
def test_the_cache_changes_no_result(read, monkeypatch, tmp_path, suffix):
    cold = read(suffix, SAMPLES[suffix])
    assert read(suffix, SAMPLES[suffix]) == cold
    (entry,) = cache.folder().iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"6", b"7"))
    assert read(suffix, SAMPLES[suffix]) == cold
    monkeypatch.setenv("PLANGATE_CACHE_DIR", str(tmp_path / f"cue{suffix}" / "unwritable"))
    assert read(suffix, SAMPLES[suffix]) == cold


def test_a_replaced_file_is_read_anew(read):
    assert read(".mid", tune_midi()) != read(".mid", tune_midi(OTHER_TUNE))


def test_readers_may_share_a_cache(tmp_path, write):
    write({"a.mid": tune_midi()})
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(read_score, [tmp_path / "a.mid"] * 16))) == 1


def test_a_warm_cache_imports_no_reader(read, tmp_path):
    read(".xml", SAMPLES[".xml"])
    code = (
        "import sys, pathlib; from plangate.melody.score import read_score; read_score(pathlib.Path('cue.xml'));"
        "print({'music21', 'symusic', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "set()"
