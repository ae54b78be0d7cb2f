cue_id: HARBOUR_NIGHT
theme_id: HARBOUR
theme_family: COAST
hook:
  head_cell: Bb3 D4 F4 D5 G4 F4 C4 Eb4
  durations: 2 1 1 4 2 2 1 3
leitmotif_references:
  - partner: HARBOUR_DAY
    earned_at: act3.homecoming
    notes: 8
    why: "Story bible 4.2: she sees the harbour again"
