import json
import os
from typing import NamedTuple

import pytest
from hypothesis import settings

from plangate.cli import main
from tests.plans import files

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


class Done(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _private_environment(tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("PLANGATE_", "GITHUB_", "GIT_")) or name in ("CI", "NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PLANGATE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, in tmp_path."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Done(code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Makes files in tmp_path from {name: text or bytes}."""

    def make(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return make


@pytest.fixture
def check(cli, write):
    """Writes plans into plans/, and checks that folder with JSON output."""

    def run(*plans, arguments=("plans",)):
        write(files(*plans))
        return cli("check", *arguments, "--format", "json")

    return run
