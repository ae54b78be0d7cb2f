"""A hook's statements in its own cue, where far less evidence will do than between cues."""
