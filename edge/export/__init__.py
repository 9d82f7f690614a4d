"""Timelines, reports and reels from recorded events."""
