"""The audit of rendered audio. Everything below this module needs the `audio` extra; this one does not."""

import importlib

from plangate.errors import PlangateError

SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")


def require() -> None:
    """Stop with the install command unless the libraries that read audio can be loaded."""
    for name in ("soundfile", "soxr", "scipy"):
        try:
            importlib.import_module(name)
        except (ImportError, OSError) as error:
            raise PlangateError(
                f"reading audio needs the `audio` extra ({error}); "
                'in a clone of plangate, run: pip install ".[audio]"'
            ) from None
