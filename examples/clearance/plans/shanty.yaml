# Greensleeves has crept in with one note changed, and so has a line of an older song.
cue_id: SHANTY
melody:
  notes: D4 | F4 G4 A4 Bb4 A4 | G4 E4 C4 D4 E4 | F4 D4 D4 C#4 D4 | E4 A4 D5
  durations: 0.5 | 1 0.5 0.75 0.25 0.5 | 1 0.5 0.75 0.25 0.5 | 1 0.5 0.75 0.25 0.5 | 1 0.5 3
lyrics: ../lyrics/shanty.txt
