"""Scores each second for excitement, and picks the highlights."""
