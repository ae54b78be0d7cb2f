"""Plans and repositories for tests."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

TUNE = [62, 66, 69, 78, 71, 69]
LONG = [60, 67, 66, 71, 62, 64, 73, 68, 69, 63]
OTHER = [64, 59, 60, 67, 65, 62, 70]
THIRD = [72, 71, 65, 69, 58, 61, 60, 66]

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def up(pitches, semitones):
    return [pitch + semitones for pitch in pitches]


def ref(partner, notes=None, earned_at="act2.homecoming"):
    keys = {"partner": partner, "earned_at": earned_at, "notes": notes, "why": "The story bible"}
    return {key: value for key, value in keys.items() if value is not None}


def plan(cue_id, cell=TUNE, *references, durations=None, parent=None, **keys):
    hook = {"head_cell": cell, "durations": durations, "parent_quotation": parent}
    data = {
        "cue_id": cue_id,
        "hook": {key: value for key, value in hook.items() if value is not None},
        **keys,
    }
    return data | ({"leitmotif_references": list(references)} if references else {})


def text(data):
    return "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in data.items())


def files(*plans, folder="plans"):
    return {f"{folder}/{data['cue_id'].lower()}.yaml": text(data) for data in plans}


def found(done):
    """(rule, the ids in order) for each finding of a JSON run."""
    return sorted((one["rule"], *sorted(one["cues"])) for one in done.json["findings"])


def git(*arguments, cwd=None):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(
        ["git", *who, *map(str, arguments)], cwd=cwd, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def commit(cwd=None):
    git("init", "-q", cwd=cwd)
    git("add", "-A", cwd=cwd)
    git("commit", "-qm", "Save", "--no-verify", cwd=cwd)
    return git("rev-parse", "HEAD", cwd=cwd)


def examples(cli, rule):
    """The files of a rule's failing example, and those that its passing one changes."""
    _, *sections = re.split(r"^## (?:Fails|Passes)\n", cli("explain", rule).out, flags=re.MULTILINE)
    return [dict(re.findall(r"^`([^`\n]+)`\n\n```\w+\n(.*?)^```", text, re.M | re.S)) for text in sections]
