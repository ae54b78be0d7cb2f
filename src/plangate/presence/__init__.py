"""Where a cue states its own hook, in its notes and in its render."""
