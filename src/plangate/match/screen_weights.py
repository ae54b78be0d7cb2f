"""What each term weighs against a catalogue. `python -m benchmarks.clearance_fit DATA` writes this file.

Sources: 10,000 folk tunes from music21's corpus (Essen, O'Neill, Ryan, Aird), and 205 game melodies from VGMIDI
(Ferreira and Whitehead).
"""

# fmt: off

WITHOUT_RHYTHM = {
    'step': 5, 'lesser surprise': 2, 'greater surprise': -2, 'rare step': 29, 'new pitch': 4,
    'semitone': -12, 'first semitone': -82, 'semitone drift': -141, 'semitone respelled': -125,
    'octave': -179, 'astray': -335, 'changed a little': -35, 'changed by an octave': 0,
    'changed by a leap': -152, 'split': -67, 'added': -128, 'wide edit': -246, 'edit on edit': -22,
    'opens a cell': -8, 'opens both cells': 76, 'closes a cell': 39, 'closes both cells': 72,
    'our surprise': 32
}

WITH_RHYTHM = {
    'step': -2, 'lesser surprise': -1, 'greater surprise': -10, 'rare step': 54, 'new pitch': 25,
    'semitone': -26, 'first semitone': -96, 'semitone drift': -124, 'semitone respelled': -98,
    'octave': -153, 'astray': -278, 'changed a little': -65, 'changed by an octave': 0,
    'changed by a leap': -191, 'split': -12, 'added': -70, 'wide edit': -165, 'edit on edit': -21,
    'in time': 23, 'lesser rhythm': 14, 'greater rhythm': -8, 'changed in place': 81,
    "changed note's rhythm": 14, 'out of time': -82, 'still out of time': -39, 'edit out of time': 0,
    'opens a cell': 52, 'opens both cells': 72, 'closes a cell': 46, 'closes both cells': 72,
    'our surprise': 38, 'our rhythm': 32
}

# Without rhythm and with: the bar at full size, and the further points that halve the chance.
BARS = ((43.01, 2.03), (49.16, 2.12))
