cue_id: HARBOUR_DAY
theme_id: HARBOUR
theme_family: COAST
hook:
  head_cell: D4 F#4 A4 F#5 B4 A4 E4 G4
  durations: 1 0.5 0.5 2 1 1 0.5 1.5
