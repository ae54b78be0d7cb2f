"""One cue against thousands of tunes: an index and quick filters in front of the aligner."""
