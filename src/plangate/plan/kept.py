"""A large project's sound plans, kept between runs so that only an edited one is parsed again."""

import hashlib
import json
from typing import Any

from plangate import cache
from plangate.plan.keys import BLOCKS
from plangate.plan.schema import Plan
from plangate.plan.validate import Validated, validate

FEWEST_WORTH_KEEPING = 100

# Writing them all costs more than parsing a few again.
_MISSES_WORTH_A_WRITE = 0.05


class KeptPlans:
    def __init__(self, project: str) -> None:
        self._name = cache.key("plan", cache.key("melody"), project)
        self._kept: dict[str, Any] = json.loads(cache.load(self._name) or b"{}")
        self._used: dict[str, Any] = {}
        self._parsed: dict[str, Plan] = {}

    def validate(self, text: str, stand_in_id: str) -> Validated:
        digest = hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
        if (keys := self._kept.get(digest)) is not None:
            self._used[digest] = keys
            return Validated(_built(keys, ()))
        read = validate(text, stand_in_id)
        if not read.faults:
            self._parsed[digest] = read.plan
        return read

    def save(self) -> None:
        if len(self._parsed) > _MISSES_WORTH_A_WRITE * len(self._used):
            every = json.dumps(self._used | self._parsed, default=vars, separators=(",", ":"))
            cache.store(self._name, every.encode())


def _built(keys: dict[str, Any], block: tuple[str, ...]) -> Any:
    """A block as it was kept, without validating it again."""
    values = dict(keys)
    for key, value in keys.items():
        if value and (inner := (*block, key)) in BLOCKS:
            values[key] = (
                [_built(item, inner) for item in value] if type(value) is list else _built(value, inner)
            )
    if values.get("bars"):
        values["bars"] = tuple(values["bars"])
    return BLOCKS[block](**values)
