cue_id: LOST_LETTER
hook:
  head_cell: C5 F4 A4 C5 A5 D5 C5 G4
