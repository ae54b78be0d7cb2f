"""A digest of what many files hold, without reading them while they are plainly untouched."""

import hashlib
import marshal
import os
import time
from collections.abc import Sequence
from pathlib import Path

from plangate import cache
from plangate.errors import UnreadableError
from plangate.files import MIB, read_bytes

# Some file systems keep time to two seconds, so a file that was written this lately could change again unseen.
SETTLED_SECONDS = 2.0


def fingerprint(paths: Sequence[str], place: str) -> str:
    """It goes by names and contents alone, so a fresh checkout keeps it. `place` names this set of files."""
    if not paths:
        return ""
    now, stamps = time.time(), [_stamp(path) for path in paths]
    # Version 2 of marshal writes equal values as equal bytes.
    stamp = hashlib.sha256(marshal.dumps([paths, stamps], 2)).hexdigest().encode()
    name = cache.key("clearance", "stamps", place)
    if (kept := cache.load(name)) and kept.startswith(stamp):
        return kept.removeprefix(stamp).decode()
    digest = hashlib.sha256(marshal.dumps([paths, [_digest(path) for path in paths]], 2)).hexdigest()
    if all(abs(now - moment) >= SETTLED_SECONDS for found in stamps for moment in found[:2]):
        cache.store(name, stamp + digest.encode())
    return digest


def changed_since(paths: Sequence[str], moment: float) -> bool:
    now = time.time()
    return any(moment <= then <= now for path in paths for then in _stamp(path)[:2])


def _stamp(path: str) -> tuple[float, ...]:
    """A tool may set a file's time of modification back, but not its time of change."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ()
    return status.st_mtime, status.st_ctime, status.st_size, status.st_ino


def _digest(path: str) -> bytes | str:
    try:
        return hashlib.sha256(read_bytes(Path(path), 64 * MIB)).digest()
    except UnreadableError as error:
        return str(error)
