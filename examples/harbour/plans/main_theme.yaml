cue_id: MAIN_THEME
theme_id: VOYAGE
theme_family: SEA
hook:
  head_cell: G3 D4 C4 D4 F4 Bb4 A4 F4
  durations: 1 2 0.5 0.5 1 1.5 0.5 1
melody:
  score: ../scores/main_theme.abc
# Keys that plangate doesn't know belong to your pipeline.
instruments: [horn, strings]
