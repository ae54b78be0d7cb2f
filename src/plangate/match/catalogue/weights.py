"""What each term weighs against a catalogue. `python -m benchmarks.clearance_fit DATA` writes this file.

Sources: 10,000 folk tunes from music21's corpus (Essen, O'Neill, Ryan, Aird), and 205 game melodies from VGMIDI
(Ferreira and Whitehead).
"""

# fmt: off

WITHOUT_RHYTHM = {
    'step': -23, 'lesser surprise': 3, 'greater surprise': -3, 'rare step': 26, 'new pitch': -3,
    'semitone': -9, 'first semitone': -68, 'semitone drift': -146, 'semitone respelled': -124,
    'octave': -178, 'astray': -350, 'changed a little': -53, 'changed by an octave': 0,
    'changed by a leap': -155, 'split': -75, 'added': -135, 'wide edit': -262, 'edit on edit': -23,
    'wild lines': -6, 'wild step': -19, 'habit': -11, 'opens a cell': 7, 'opens both cells': 76,
    'closes a cell': 37, 'closes both cells': 71, 'our surprise': 32, 'our first bit': 34
}

WITH_RHYTHM = {
    'step': -13, 'lesser surprise': 2, 'greater surprise': -12, 'rare step': 44, 'new pitch': 24,
    'semitone': -29, 'first semitone': -87, 'semitone drift': -124, 'semitone respelled': -87,
    'octave': -145, 'astray': -338, 'changed a little': -73, 'changed by an octave': -3,
    'changed by a leap': -188, 'split': -30, 'added': -77, 'wide edit': -161, 'edit on edit': -14,
    'wild lines': -14, 'wild step': -23, 'habit': -14, 'in time': 25, 'lesser rhythm': 9,
    'greater rhythm': -3, 'changed in place': 70, "changed note's rhythm": 4, 'out of time': -91,
    'still out of time': -30, 'edit out of time': 0, 'opens a cell': 64, 'opens both cells': 73,
    'closes a cell': 58, 'closes both cells': 72, 'our surprise': 40, 'our first bit': 9,
    'our rhythm': 29, "our ornament's rhythm": 19, 'our rhythm after an edit': -14, 'edit in time': -13
}

# Without rhythm and with: the bar at full size, and the further points that halve the chance.
BARS = ((43.21, 2.29), (48.6, 2.01))
