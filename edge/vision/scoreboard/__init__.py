"""Finds and reads a broadcaster's scoreboard."""
