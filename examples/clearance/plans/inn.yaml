# A fiddler plays The Ash Grove, and the plan says so.
cue_id: INN
melody:
  notes: A3 | D4 F#4 A4 G4 | F#4 D4 D4 | E4 G4 F#4 E4 D4 | C#4 A3 A3 | D4
  durations: 1 | 1 1 0.5 0.5 | 1 1 1 | 1 0.5 0.5 0.5 0.5 | 1 1 1 | 3
cleared_uses:
  - source: airs.abc#2
    licence: public domain
