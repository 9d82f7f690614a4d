"""A match drawn by our own code, for trying Touchline with no footage."""
