cue_id: LIGHTHOUSE
theme_id: KEEPER
hook:
  head_cell: E5 E5 B4 D#5 C#5 G#5 F#5
  durations: 3 1 1.5 0.5 1 1 4
