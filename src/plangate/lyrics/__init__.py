"""Lyric clearance: find a catalogue's lines in a lyric. No plans, findings or printing here."""

from plangate.lyrics.catalogue import Catalogue
from plangate.lyrics.copies import find_copies
from plangate.lyrics.hits import Change, LyricHit, Span
from plangate.lyrics.model import load_model
from plangate.lyrics.paraphrases import Paraphraser
from plangate.lyrics.rarity import is_english
from plangate.lyrics.read import SUFFIXES, Lyrics, parse_lyrics, read_lyrics

__all__ = [
    "SUFFIXES",
    "Catalogue",
    "Change",
    "LyricHit",
    "Lyrics",
    "Paraphraser",
    "Span",
    "find",
    "is_english",
    "load_model",
    "parse_lyrics",
    "read_lyrics",
]


def find(lyrics: Lyrics, catalogue: Catalogue, paraphraser: Paraphraser | None = None) -> list[LyricHit]:
    """The copies in a lyric, in order of place, and the paraphrases in its other lines if asked for."""
    hits = find_copies(lyrics, catalogue)
    if paraphraser is not None:
        copied = {line for hit in hits for line in range(hit.span.line, hit.span.end_line + 1)}
        hits += paraphraser.find(lyrics, skipped_lines=copied)
    return sorted(hits, key=lambda hit: (hit.span, -hit.score, hit.reference, hit.reference_span))
