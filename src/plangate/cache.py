"""Plain data kept between runs, under a key of the input's content and the code that read it.

The cache lives in the user's cache folder, never in the project, where a pull request could plant an entry.
Each entry carries a checksum and is written atomically; one that is damaged or can't be written is a miss.
"""

import contextlib
import functools
import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plangate import __version__
from plangate.errors import PlangateError
from plangate.files import write_atomically

_CHECKSUM_BYTES = 32
_LARGE_BYTES = 1 << 20
_KEPT_SECONDS = 30 * 24 * 3600


def key(package: str, *inputs: bytes | str) -> str:
    """Name an entry. `package` is the subpackage that computes it, so any change there retires the entry."""
    digest = hashlib.sha256(_code_digest(package))
    for item in inputs:
        data = item if isinstance(item, bytes) else item.encode(errors="surrogatepass")
        digest.update(b"%d:%b" % (len(data), data))
    return f"{package}-{digest.hexdigest()}"


def load(name: str) -> bytes | None:
    if os.environ.get("PLANGATE_NO_CACHE"):
        return None
    try:
        entry = (folder() / name).read_bytes()
    except OSError:
        return None
    data = entry[_CHECKSUM_BYTES:]
    return data if entry[:_CHECKSUM_BYTES] == _checksum(name, data) else None


def store(name: str, data: bytes) -> None:
    if not os.environ.get("PLANGATE_NO_CACHE"):
        with contextlib.suppress(PlangateError):
            write_atomically(folder() / name, _checksum(name, data) + data, overwrite=True)
        if len(data) > _LARGE_BYTES:
            _sweep()


def remember(name: str, compute: Callable[[], bytes]) -> bytes:
    data = load(name)
    if data is None:
        data = compute()
        store(name, data)
    return data


def remember_json(name: str, compute: Callable[[], object]) -> Any:
    """The value as JSON gives it back, hit or miss: tuples become lists."""
    return json.loads(remember(name, lambda: json.dumps(compute()).encode()))


def folder() -> Path:
    if chosen := os.environ.get("PLANGATE_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("plangate")


@functools.cache
def _sweep() -> None:
    """Once a run, remove our entries that have lain unused for a month, so that the cache stops growing."""
    with contextlib.suppress(OSError), os.scandir(folder()) as entries:
        for entry in entries:
            status = entry.stat(follow_symlinks=False)
            unused = max(status.st_atime, status.st_mtime) < time.time() - _KEPT_SECONDS
            if unused and re.fullmatch("[a-z]+-[0-9a-f]{64}", entry.name):
                Path(entry.path).unlink()


def _checksum(name: str, data: bytes) -> bytes:
    digest = hashlib.sha256(name.encode())
    digest.update(data)
    return digest.digest()


@functools.cache
def _code_digest(package: str) -> bytes:
    # The version alone is not enough: an install from a git URL changes the code and keeps the number.
    digest = hashlib.sha256(__version__.encode())
    for path in sorted((Path(__file__).parent / package).rglob("*.*")):
        if "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.digest()
