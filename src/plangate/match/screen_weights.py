"""What each term weighs against a catalogue. `python -m benchmarks.clearance_fit DATA` writes this file.

Sources: 10,000 folk tunes from music21's corpus (Essen, O'Neill, Ryan, Aird), and 205 game melodies from VGMIDI
(Ferreira and Whitehead).
"""

# fmt: off

WITHOUT_RHYTHM = {
    'step': 8, 'lesser surprise': 1, 'greater surprise': -5, 'rare step': 30, 'new pitch': -5,
    'semitone': -7, 'first semitone': -83, 'semitone drift': -138, 'semitone respelled': -131,
    'octave': -185, 'astray': -333, 'changed a little': -32, 'changed by an octave': 0,
    'changed by a leap': -145, 'split': -51, 'added': -117, 'wide edit': -231, 'edit on edit': -25,
    'opens a cell': -12, 'opens both cells': 75, 'closes a cell': 35, 'closes both cells': 71,
    'our surprise': 35
}

WITH_RHYTHM = {
    'step': 5, 'lesser surprise': 1, 'greater surprise': -12, 'rare step': 46, 'new pitch': 26,
    'semitone': -28, 'first semitone': -92, 'semitone drift': -122, 'semitone respelled': -93,
    'octave': -151, 'astray': -276, 'changed a little': -67, 'changed by an octave': 0,
    'changed by a leap': -194, 'split': -13, 'added': -75, 'wide edit': -153, 'edit on edit': -23,
    'in time': 10, 'lesser rhythm': 13, 'greater rhythm': -6, 'changed in place': 87,
    "changed note's rhythm": 29, 'out of time': -95, 'still out of time': -14, 'edit out of time': 0,
    'opens a cell': 50, 'opens both cells': 73, 'closes a cell': 41, 'closes both cells': 70,
    'our surprise': 39, 'our rhythm': 29
}

# Without rhythm and with: the bar at full size, and the further points that halve the chance.
BARS = ((39.75, 1.96), (45.41, 2.11))
