"""The real process: its streams, signals and imports."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from plangate import __version__
from plangate.errors import PlangateError
from plangate.files import write_atomically
from tests.plans import OTHER, ROOT, files, plan

COMMAND = [sys.executable, "-m", "plangate"]


def run(*arguments, cwd=ROOT, **environment):
    return subprocess.run([*COMMAND, *arguments], cwd=cwd, env=os.environ | environment, capture_output=True)


def test_version():
    assert run("--version").stdout.decode().strip() == f"plangate {__version__}"


def test_head_cells_need_no_heavy_library():
    imported = run("check", "fixtures/round2", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "numpy" in imported
    assert [
        name for name in ("music21", "symusic", "scipy", "soundfile", "rich") if f" {name}\n" in imported
    ] == []


def test_a_console_that_is_not_utf_8(write, tmp_path):
    write(files(plan("夜"), plan("Été", "D4 F♯4 A4 F♯5 B4 A4")))
    done = run("check", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"\\u591c" in done.stdout


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, "check", "fixtures/round2"], cwd=ROOT, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full here")
def test_a_full_disk():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "schema"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert b"no space left" in done.stderr


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_write_that_is_cut_short_loses_nothing(failure, tmp_path, monkeypatch):
    file = tmp_path / "kept.json"
    file.write_text("old")

    def half(path, data):
        path.write_text("ne")
        raise failure

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises((KeyboardInterrupt, PlangateError)):
        write_atomically(file, b"new", overwrite=True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.json", "old")]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_watch_checks_again_on_save(write, tmp_path):
    write(files(plan("A"), plan("B", OTHER)))
    command = [*COMMAND, "check", "--watch", "--format", "concise"]

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.alarm(60)

    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=prepare
    ) as watching:
        try:
            assert watching.stdout.readline().startswith("Passed")
            write(files(plan("C")))
            assert any("undeclared-reprise" in line for line in watching.stdout)
        finally:
            watching.send_signal(signal.SIGINT)
        assert watching.wait() == 130
