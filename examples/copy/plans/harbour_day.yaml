cue_id: HARBOUR_DAY
hook:
  head_cell: D4 F#4 A4 F#5 B4 A4 E4 G4
