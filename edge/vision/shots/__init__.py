"""Shots: their boundaries, their framing, replays and the sport."""
