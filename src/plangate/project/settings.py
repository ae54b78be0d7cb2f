"""Finding and reading the configuration: `plangate.toml`, or `[tool.plangate]` in `pyproject.toml`."""

import re
import unicodedata
from pathlib import Path
from typing import Any, NoReturn

from plangate.boundary import Boundary, repository_of
from plangate.errors import PlangateError, UnreadableError
from plangate.files import MIB, absolute, read_text, shown
from plangate.match.constants import DEFAULT, Thresholds
from plangate.project.canon import read_canon
from plangate.project.config import Config, Level
from plangate.wording import did_you_mean, listed

KEYS = ("paths", "exclude", "rules", "strict", "canon", "baseline", "catalogue", "paraphrases", "thresholds")
_MOST_RULES = 100
_LEVELS: dict[str, Level] = {"error": "error", "warning": "warning", "warn": "warning", "off": "off"}


def find_config(start: Path) -> Config | None:
    """The nearest configuration at or above `start`, within its repository."""
    for folder in (start, *start.parents):
        for file in (folder / "plangate.toml", folder / "pyproject.toml"):
            if file.is_file() and (config := _read(file, required=file.name == "plangate.toml")):
                return config
        if (folder / ".git").exists():
            break
    return None


def load_config(file: Path) -> Config:
    config = _read(file, required=file.name != "pyproject.toml")
    if config is None:
        raise PlangateError(f"{shown(file)} has no [tool.plangate] table")
    return config


def _read(file: Path, *, required: bool) -> Config | None:
    try:
        if file.is_symlink() and repository_of(absolute(file).parent):
            Boundary(absolute(file).parent).require(file, text=True)
        text = read_text(file, MIB)
    except UnreadableError as error:
        raise PlangateError(f"{shown(file)} can't be read: {error}") from None
    if not required and "plangate" not in text:
        return None
    return _parse("\n".join(text.splitlines()).replace("\xa0", " "), file)


def _parse(text: str, file: Path) -> Config | None:
    import tomllib

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise PlangateError(f"{shown(file)} is not valid TOML: {cause}") from None
    tools = table.get("tool")
    if isinstance(tools, dict) and "plangate" in tools and (file.name == "pyproject.toml" or len(table) == 1):
        table = tools["plangate"]
    elif file.name == "pyproject.toml":
        return None
    elif list(table) == ["plangate"]:
        table = table["plangate"]
    return _Reader(table, text, file).config()


class _Reader:
    def __init__(self, table: Any, text: str, file: Path) -> None:
        self.text, self.file = text, absolute(file)
        self.table: dict[str, Any] = self._keys_of(table, "plangate", KEYS)

    def config(self) -> Config:
        canon_file = self._paths("canon", text=True)[0] if isinstance(self.table.get("canon"), str) else None
        if not isinstance(self.table.get("baseline", ""), str):
            self._fail("baseline", '`baseline` must name one file, as in "plangate-baseline.json"')
        return Config(
            file=self.file,
            paths=self._paths("paths", text=True),
            exclude=self._texts("exclude"),
            levels=(levels := self._levels()),
            level_places={rule: self._place(rule) for rule in list(levels)[:_MOST_RULES]},
            strict=self._flag("strict"),
            canon=self._canon(canon_file),
            canon_file=canon_file,
            baseline=next(iter(self._paths("baseline", text=True)), None),
            catalogue=self._paths("catalogue", text=False),
            paraphrases=self._flag("paraphrases"),
            thresholds=self._thresholds(),
        )

    def _texts(self, key: str) -> tuple[str, ...]:
        value = self.table.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item.strip() for item in values):
            self._fail(key, f'`{key}` must be a list of text, as in ["a", "b"]')
        return tuple(item.strip() for item in values)

    def _paths(self, key: str, *, text: bool) -> tuple[Path, ...]:
        paths = tuple(absolute(self.file.parent / name.replace("\\", "/")) for name in self._texts(key))
        for path in paths:
            try:
                Boundary(self.file.parent).require(path, text=text)
            except UnreadableError as error:
                self._fail(key, f"{shown(path)} can't be used: {error}")
            if key != "baseline" and not path.exists():
                self._fail(key, f"{shown(path)} does not exist; `{key}` is relative to this file")
        return paths

    def _flag(self, key: str) -> bool:
        if not isinstance(value := self.table.get(key, False), bool):
            self._fail(key, f"`{key}` must be true or false, without quotes")
        return value

    def _canon(self, file: Path | None) -> tuple[str, ...] | None:
        if "canon" not in self.table:
            return None
        try:
            nodes = read_canon(file) if file else self._texts("canon")
        except UnreadableError as error:
            self._fail("canon", f"the canon in {self.table['canon']} can't be read: {error}")
        return tuple(unicodedata.normalize("NFC", node) for node in nodes) or self._fail(
            "canon", "the canon has no nodes; list them, or remove `canon`"
        )

    def _levels(self) -> dict[str, Level]:
        levels = {}
        for rule, value in self._keys_of(self.table.get("rules", {}), "rules", None).items():
            if (level := _LEVELS.get(str(value).lower())) is None:
                self._fail(rule, f'`{rule}` must be "error", "warning" or "off"')
            if rule == "invalid-plan" and level != "error":
                self._fail(
                    rule, "`invalid-plan` is always an error; to pass over a file, list it in `exclude`"
                )
            levels[rule] = level
        return levels

    def _thresholds(self) -> Thresholds:
        given = self._keys_of(self.table.get("thresholds", {}), "thresholds", Thresholds._fields)
        for name, value in given.items():
            if type(value) not in (int, float) or not -1e6 < value < 1e6:
                self._fail(name, f"`{name}` must be a number")
        return DEFAULT._replace(**given)

    def _keys_of(self, table: Any, name: str, known: tuple[str, ...] | None) -> dict[str, Any]:
        if not isinstance(table, dict):
            self._fail(name, f"`{name}` must be a table: write [{name}] above its keys")
        for key in table:
            if key in KEYS and name != "plangate":
                self._fail(key, f"`{key}` is not a key of [{name}]. Move it above [{name}].")
            if known and key not in known:
                advice = did_you_mean(key, known) or f"The keys are {listed(known, most=30)}."
                self._fail(key, f"`{key}` is not a key of [{name}]. {advice.strip()}")
        return table

    def _fail(self, key: str, message: str) -> NoReturn:
        raise PlangateError(f"{self._place(key)}: {message}")

    def _place(self, key: str) -> str:
        start = max(self.text.find("[tool.plangate"), 0)
        found = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(key)}[\"']?\s*[=\].]", re.M).search(
            self.text, start
        )
        line = self.text.count("\n", 0, found.start() if found else start) + 1
        return f"{shown(self.file)}:{line}"
