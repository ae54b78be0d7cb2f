"""Melodies: typed as note text, or read from scores. Import the readers only where a score is read."""

from plangate.melody.types import Melody, Score

__all__ = ["Melody", "Score"]
