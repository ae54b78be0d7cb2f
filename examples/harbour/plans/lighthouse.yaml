cue_id: LIGHTHOUSE
theme_id: KEEPER
hook:
  head_cell: E5 B4 C#5 G#4 A4 F#5 E5
  durations: 3 1 1.5 0.5 1 1 4
