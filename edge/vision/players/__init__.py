"""Players: detect, track, read, identify."""
