"""Sees the feed: transitions, views, players and the sport, in that order."""
