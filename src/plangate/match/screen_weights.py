"""What each term weighs against a catalogue. `python -m benchmarks.clearance_fit DATA` writes this file.

Sources: 10,000 folk tunes from music21's corpus (Essen, O'Neill, Ryan, Aird), and 205 game melodies from VGMIDI
(Ferreira and Whitehead).
"""

# fmt: off

WITHOUT_RHYTHM = {
    'step': 6, 'lesser surprise': 3, 'greater surprise': -3, 'rare step': 36, 'new pitch': 0,
    'semitone': -14, 'first semitone': -66, 'semitone drift': -144, 'semitone respelled': -119,
    'octave': -169, 'astray': -345, 'changed a little': -34, 'changed by an octave': 0,
    'changed by a leap': -152, 'split': -64, 'added': -129, 'wide edit': -251, 'edit on edit': -23,
    'wild lines': -10, 'wild step': -19, 'habit': -11, 'opens a cell': 2, 'opens both cells': 76,
    'closes a cell': 37, 'closes both cells': 71, 'our surprise': 32
}

WITH_RHYTHM = {
    'step': -5, 'lesser surprise': 1, 'greater surprise': -12, 'rare step': 62, 'new pitch': 23,
    'semitone': -30, 'first semitone': -91, 'semitone drift': -125, 'semitone respelled': -91,
    'octave': -139, 'astray': -327, 'changed a little': -69, 'changed by an octave': 0,
    'changed by a leap': -199, 'split': -12, 'added': -73, 'wide edit': -167, 'edit on edit': -18,
    'wild lines': -15, 'wild step': -20, 'habit': -12, 'in time': 25, 'lesser rhythm': 14,
    'greater rhythm': -7, 'changed in place': 85, "changed note's rhythm": 11, 'out of time': -87,
    'still out of time': -35, 'edit out of time': 0, 'opens a cell': 60, 'opens both cells': 72,
    'closes a cell': 57, 'closes both cells': 72, 'our surprise': 39, 'our rhythm': 32
}

# Without rhythm and with: the bar at full size, and the further points that halve the chance.
BARS = ((41.38, 2.01), (48.15, 2.05))
