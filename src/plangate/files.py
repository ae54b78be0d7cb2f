"""Bounded reads and atomic writes."""

import os
import stat
from pathlib import Path

from plangate.errors import PlangateError, UnreadableError

MIB = 1 << 20


def require_file(path: Path, limit: int) -> None:
    """Refuse anything but an ordinary file of at most `limit` bytes: a pipe or a device would never end."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise UnreadableError("there is no such file") from None
    except (OSError, ValueError) as error:
        raise UnreadableError(cause(error)) from None
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("it is a folder, a pipe or a device, not a file")
    if status.st_size > limit:
        raise UnreadableError(f"it is larger than the limit of {limit / MIB:g} MiB")


def read_bytes(path: Path, limit: int) -> bytes:
    require_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(cause(error)) from None


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"line {line} is not UTF-8 text; save the file as UTF-8", line=line) from None


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


def write_atomically(path: Path, data: bytes, *, overwrite: bool) -> None:
    """Write all of `data` or nothing. Without `overwrite`, an existing file raises FileExistsError."""
    draft = path.with_name(f".plangate-{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            taken = not overwrite and os.path.lexists(path)
            if not taken:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PlangateError(f"can't write {path}: {cause(error)}") from None
    if taken:
        raise FileExistsError(path)


def absolute(path: Path | str) -> Path:
    """The path from the root, with `..` folded and links left as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def shown(path: Path) -> str:
    """The path as output gives it: from the working folder where it lies below that, else whole."""
    whole, here = os.path.abspath(path), os.path.join(os.getcwd(), "")  # noqa: PTH100, PTH109, PTH118
    return (whole.removeprefix(here) if whole + os.sep != here else ".").replace(os.sep, "/")


def cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
