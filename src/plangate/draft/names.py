"""Ids and file names that are safe on every system."""

import sys
import unicodedata

_LONGEST_BYTES = 120
_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


def slug(text: str) -> str:
    """The letters and figures of any script, with `_` for what stands between them."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFC", text))
    return "_".join("".join(kept).split()).encode()[:_LONGEST_BYTES].decode(errors="ignore")


def folded(name: str) -> str:
    """What is left to tell two names apart on a Mac or on Windows."""
    return unicodedata.normalize("NFC", name).casefold()


def file_stem(cue_id: str) -> str:
    encoding = sys.getfilesystemencoding()
    stem = slug(cue_id).lower().encode(encoding, "ignore").decode(encoding) or "cue"
    return f"{stem}_cue" if stem in _DEVICES else stem
