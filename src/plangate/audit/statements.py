"""A hook's statements in its own render."""

from plangate.audio.hooks import Bar, Heard, colour_change, find_hook
from plangate.audio.salience import Recording
from plangate.audit.hook import Hook
from plangate.presence.types import UNCHANGED, Presence, Statement

_ANOTHER_SPEED = 1.25
_ANOTHER_REGISTER = 9


def presence_in(recording: Recording, seconds: float, hook: Hook) -> Presence:
    heard = find_hook(recording, hook.melody, hook.tempo, Bar.LENIENT)
    return Presence(tuple(_statement(one, heard[0]) for one in heard), seconds, "seconds", seconds / 60)


def _statement(heard: Heard, first: Heard) -> Statement:
    """Its kinds are against the first statement: a plan gives no colour, and its octave means nothing."""
    ratio = heard.pace / first.pace if first.pace else 1
    colour = colour_change(first, heard)
    differences = {
        "transposed": heard.transposition != first.transposition,
        "augmented": ratio >= _ANOTHER_SPEED,
        "diminished": ratio <= 1 / _ANOTHER_SPEED,
        "re-registered": abs(heard.register - first.register) >= _ANOTHER_REGISTER,
        "re-orchestrated": colour is not None,
        "brighter": colour == "brighter",
        "darker": colour == "darker",
    }
    kinds = tuple(kind for kind, differs in differences.items() if differs) or UNCHANGED
    return Statement(
        round(heard.start, 2),
        round(heard.end, 2),
        heard.transposition,
        round(heard.time_ratio or ratio, 2),
        kinds,
    )
