"""Fits models to a user's own footage."""
