"""The frozen constants, each beside its provenance."""

from typing import NamedTuple

# From a study of 55,078 sibling pairs: 1,118 tracks on 21 released soundtracks, hooks of up to 16 notes.
# We don't have its data, so these are taken as given.
EXCESS_P999 = 2.353
SIMILARITY_P999 = 0.3132
SIMILARITY_P99 = 0.0998

# A judgement: 26.2% of the study's pairs share three notes, and 6.3% share four.
FEWEST_SHARED_NOTES = 4

# The study's hooks end here. On 200-note melodies the same excess flags 2.1% of unrelated pairs, not 0.1%.
RUN_RULE_NOTES = 16

# Wide enough that 0.33 is a triplet, and far narrower than any two written note values are apart.
RHYTHM_TOLERANCE = 0.05

# A judgement: an aligned passage must be one that unrelated cues share less than once in this many pairs.
# What that takes at each size is measured, and stands in `frozen`.
ALIGNMENT_RARITY = 5000.0

# A judgement: the bars were measured on melodies, and accompaniments share stock figures more often than they do.
# So what a melody shares with another cue's part is taken to be this many bits commoner than its score says.
ACCOMPANIMENT_BITS = 4

# A judgement: the same where two melodies both run like jigs or reels. It about halves the false alarms among them.
IDIOM_BITS = 3

# A judgement: under six notes, a shared figure is for the run rule and the same-cell rule to judge.
FEWEST_ALIGNED_NOTES = 6


class Thresholds(NamedTuple):
    """The bars that a passage must clear. A project's `[thresholds]` table sets them by name."""

    excess: float = EXCESS_P999
    rarity: float = ALIGNMENT_RARITY


DEFAULT = Thresholds()
