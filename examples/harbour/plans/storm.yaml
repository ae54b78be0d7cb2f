cue_id: STORM
theme_family: SEA
hook:
  # The main theme's first four notes, and then it breaks away.
  head_cell: C3 G3 F3 G3 Db4 C4 F#3 G3
  durations: 0.5 1 0.25 0.25 1.5 0.5 1 3
  parent_quotation: {parent: VOYAGE, notes: 4}
