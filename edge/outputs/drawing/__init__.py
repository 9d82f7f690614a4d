"""Tags, the name card and the scoreboard, drawn into the YUV planes of a picture."""
