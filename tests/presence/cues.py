"""Cues made of a hook's statements, with other music between them."""

from plangate.melody import Melody
from plangate.melody.notes import typed_melody
from tests.plans import plan

HOOK = [(62, 1), (66, 0.5), (69, 0.5), (78, 2), (71, 1), (69, 3)]
LINKS = [
    [(67, 1), (67, 1), (66, 0.5), (64, 0.5), (66, 1), (62, 1), (61, 1.5), (59, 0.5), (57, 1)],
    [(57, 0.5), (59, 0.5), (61, 1), (62, 1), (64, 1), (64, 1), (67, 0.5), (66, 0.5), (64, 1), (62, 1)],
    [(74, 1), (73, 1), (71, 0.5), (73, 0.5), (69, 2), (69, 0.5), (67, 0.5), (64, 1), (65, 1)],
]
ORNAMENTED = [(62, 0.5), (64, 0.5), (66, 0.5), (69, 0.5), (78, 1.5), (74, 0.5), (71, 1), (69, 3)]


def moved(notes, semitones=0, ratio=1):
    return [(pitch + semitones, beats * ratio) for pitch, beats in notes]


def linked(*statements):
    """Each statement, and after it a passage that is unlike the one before."""
    return [note for at, statement in enumerate(statements) for note in statement + LINKS[at % len(LINKS)]]


def line(notes, rhythm=True) -> Melody:
    pitches, beats = zip(*notes, strict=True)
    return typed_melody(pitches, beats if rhythm else ())


def cue(notes, *references, hook=HOOK, name="CUE", rhythm=True, **keys):
    (cell, held), (pitches, beats) = (map(list, zip(*some, strict=True)) for some in (hook, notes))
    melody = {"notes": pitches} | ({"durations": beats} if rhythm else {})
    return plan(name, cell, *references, durations=held if rhythm else None, melody=melody, **keys)


ABC_HOOK = "D2 FA f4 | B2 A6 |"
ABC_LINKS = ["G2 G2 FE F2 | D2 C3 B, A,2 |", "A,B, C2 D2 E2 | E2 GF E2 D2 |", "d2 c2 Bc A2 | AG E2 =F4 |"]
ABC_REST = "z8 | z8 |"


def scored(melody=None, tempo=60, **voices):
    """The files of a cue whose score has these voices."""
    body = "".join(f'V:{n} name="{name}"\n{bars}\n' for n, (name, bars) in enumerate(voices.items(), 1))
    keys = cue(HOOK) | {"melody": {"score": "../cue.abc", **(melody or {})}}
    return keys, {"cue.abc": f"X:1\nM:4/4\nL:1/8\nQ:1/4={tempo}\nK:D\n{body}"}
