"""The forms in which chat is saved. Each reader gives times and texts; user names never leave the file."""
