cue_id: CREDITS
theme_family: SEA
hook:
  head_cell: A3 E4 D4 E4 G#4 C#5 B4 G#4
  durations: 1 2 0.5 0.5 1 1.5 0.5 1
leitmotif_references:
  - partner: VOYAGE
    earned_at: act3.credits
    why: "Story bible 5.1: the voyage is over, and its theme turns to the major"
