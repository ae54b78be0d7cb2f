"""Small scores in each format."""

import struct
from itertools import accumulate

TICKS = 480
TUNE = [62, 69, 67, 70, 65, 64, 62, 60, 62, 65, 64, 57]
RHYTHM = [1, 0.5, 0.5, 2, 1.5, 0.5, 1, 1, 0.5, 0.5, 1, 2]
OTHER_TUNE = [72, 71, 76, 74, 73, 74, 67, 69, 68, 71, 77, 76]


def line(pitches=TUNE, rhythm=RHYTHM, start=0):
    """(onset, duration, pitch) for each note. The rhythm goes round as often as it must."""
    lengths = [rhythm[at % len(rhythm)] for at in range(len(pitches))]
    return list(zip(accumulate(lengths, initial=start), lengths, pitches, strict=False))


def _delta(ticks):
    groups = [ticks >> shift & 0x7F for shift in (21, 14, 7) if ticks >> shift]
    return bytes([*(group | 0x80 for group in groups), ticks & 0x7F])


def track(notes, name=b"", channel=0, program=0, more=()):
    """A note may add its own channel. `more` holds (beat, event)."""
    events = [(0, b"\xff\x03%c%b" % (len(name), name)), (0, bytes([0xC0 | channel, program])), *more]
    for onset, duration, pitch, *own in notes:
        status = 0x90 | (own[0] if own else channel)
        events += [(onset, bytes([status, pitch, 80])), (onset + duration, bytes([status, pitch, 0]))]
    data, now = b"", 0
    for beat, event in sorted(events, key=lambda pair: pair[0]):
        data, now = data + _delta(round(beat * TICKS) - now) + event, round(beat * TICKS)
    return data


def midi(*tracks, division=TICKS):
    chunks = (b"MTrk" + struct.pack(">I", len(events) + 4) + events + b"\0\xff\x2f\0" for events in tracks)
    return b"MThd" + struct.pack(">IHHH", 6, 1, len(tracks), division) + b"".join(chunks)


def tune_midi(pitches=TUNE):
    return midi(track(line(pitches * 2)))


def note(name, beats=1, more=""):
    pitch = f"<pitch><step>{name[0]}</step><octave>{name[1]}</octave></pitch>" if name else "<rest/>"
    return f"<note>{pitch}<duration>{beats}</duration>{more}</note>"


def musicxml(**parts):
    """Each part is a list of its bars' contents."""
    opening = "<attributes><divisions>1</divisions><time><beats>2</beats><beat-type>4</beat-type></time></attributes>"
    listed = "".join(f'<score-part id="{name}"><part-name>{name}</part-name></score-part>' for name in parts)
    body = ""
    for name, bars in parts.items():
        measures = (
            f'<measure number="{n}">{opening * (n == 1)}{bar}</measure>' for n, bar in enumerate(bars, 1)
        )
        body += f'<part id="{name}">{"".join(measures)}</part>'
    return f"<score-partwise><part-list>{listed}</part-list>{body}</score-partwise>"


def abc(body, key="C", number=1, header=""):
    return f"X:{number}\nT:Tune {number}\nM:4/4\nL:1/4\n{header}K:{key}\n{body}\n"


def kern(*rows):
    return "\n".join(row.replace(" | ", "\t") for row in rows) + "\n"
