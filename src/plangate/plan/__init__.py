"""Plans: their schema, and the way from YAML text to a cue with source positions."""
