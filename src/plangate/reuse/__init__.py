"""What cues share, set against their licences."""
