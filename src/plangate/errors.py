"""The failures that are a user's to fix. Their text is shown as it is, so it names the cause and the fix."""


class PlangateError(Exception):
    """plangate could not run: a missing path, a bad option or a bad configuration."""


class UnreadableError(PlangateError):
    """A file can't be read whole. `key` names the plan key to blame when that is not the file itself."""

    def __init__(self, message: str, *, key: str | None = None, line: int = 1) -> None:
        super().__init__(message)
        self.key = key
        self.line = line
