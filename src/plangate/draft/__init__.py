"""Draft plans from a folder of scores or from a cue sheet."""
