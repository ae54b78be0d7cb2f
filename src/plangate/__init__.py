"""A linter and CI gate for a soundtrack's cue plans."""

__version__ = "0.1.0"
