"""The hook and the Action, run for real. Each installs plangate, so these need a package index."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from tests.plans import LONG, OTHER, ROOT, TUNE, commit, files, git, needs_git, plan, ref

pytestmark = [needs_git, pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")]


@pytest.fixture
def source(tmp_path):
    """What a user's install is made from, as a repository."""
    copy = tmp_path / "source"
    for name in ("src", "rules"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(ROOT / name, copy)
    commit(copy)
    return copy


def shell(command, cwd, **environment):
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, text=True, **merged)


def test_the_hook(source, write, tmp_path):
    game = tmp_path / "game"
    write(files(plan("OLD"), plan("MAIN", LONG), plan("FINALE", LONG, ref("MAIN")), folder="game/plans"))
    commit(game)
    write(files(plan("NEW"), folder="game/plans"))
    git("add", "-A", cwd=game)
    git("rm", "-q", "plans/main.yaml", cwd=game)
    write(files(plan("MAIN", OTHER), folder="game/plans/drafts"))
    done = shell([sys.executable, "-m", "pre_commit", "try-repo", source, "plangate"], game)
    assert done.returncode == 1
    assert "NEW shares 6 notes with OLD" in done.stdout
    assert "the partner `MAIN` is in no plan" in done.stdout


def test_the_action(source, write, tmp_path):
    write(files(plan("B"), plan("C", LONG), plan("D", LONG), folder="origin/my plans"))
    base = commit(tmp_path / "origin")
    write(files(plan("A", TUNE), folder="origin/my plans"))
    commit(tmp_path / "origin")
    workspace, summary = tmp_path / "workspace", tmp_path / "summary.md"
    git("clone", "-q", "--depth=1", (tmp_path / "origin").as_uri(), workspace)
    action = YAML(typ="safe").load(ROOT / "action.yml")
    install, gate = (step for step in action["runs"]["steps"] if "run" in step)
    runner = {
        "CI": "true",
        "RUNNER_TEMP": tmp_path,
        "GITHUB_ACTION_PATH": source,
        "GITHUB_WORKSPACE": workspace,
    }

    def step(step, given):
        known = {f"inputs.{name}": one["default"] for name, one in action["inputs"].items()} | given
        variables = {
            key: known.get(re.search(r"[\w.-]+", value)[0], "") for key, value in step["env"].items()
        }
        assert "${{" not in step["run"]
        summary.write_text("")
        script = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return shell(script, workspace, GITHUB_STEP_SUMMARY=summary, **runner, **variables)

    assert step(install, {"steps.python.outputs.python-path": sys.executable}).returncode == 0
    assert (
        "## Fails"
        in shell([tmp_path / "plangate/bin/plangate", "explain", "same-head-cell"], tmp_path).stdout
    )

    done = step(gate, {"inputs.paths": "my plans", "github.event.pull_request.base.sha": base})
    assert done.returncode == 1
    assert re.findall("^::error file=([^,]+)", done.stdout, re.MULTILINE) == ["my plans/a.yaml"]
    assert "A shares 6 notes with B" in summary.read_text()

    done = step(
        gate, {"inputs.paths": "my plans", "github.event.before": "0" * 40, "inputs.sarif": "out.sarif"}
    )
    assert (done.returncode, summary.read_text().count("| error |")) == (1, 2)
    assert (workspace / "out.sarif").exists()

    assert step(gate, {"inputs.paths": "$(touch made) --help"}).returncode == 2
    assert not (workspace / "made").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_passes_the_action_and_its_scripts(source):
    """actionlint reads workflows, so the action's steps are set in one, and the action is called from it."""
    action = YAML(typ="safe").load(ROOT / "action.yml")
    inputs = {name: {"type": "string", **one} for name, one in action["inputs"].items()}
    call = {"uses": "./", "with": dict.fromkeys(inputs, "x")}
    jobs = {"gate": {"runs-on": "ubuntu-latest", "steps": [*action["runs"]["steps"], call]}}
    (source / ".github/workflows").mkdir(parents=True)
    YAML().dump(
        {"on": {"workflow_call": {"inputs": inputs}}, "jobs": jobs}, source / ".github/workflows/gate.yml"
    )
    done = shell(["actionlint"], source)
    assert (done.returncode, done.stdout) == (0, "")
