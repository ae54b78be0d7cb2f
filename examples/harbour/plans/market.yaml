cue_id: MARKET
theme_family: COAST
hook:
  head_cell: A4 A4 C5 G4 r E4 F4 D5 C#5
  durations: 0.5 0.25 0.25 0.5 0.5 1/3 1/3 1/3 1
