"""Knows the match: rosters, kits and the programme guide."""
