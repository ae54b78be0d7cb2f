cue_id: FOG
melodic: false  # bowed cymbals and a low drone
