"""Screening cues against a catalogue of references: melodies, lyrics and recordings."""
