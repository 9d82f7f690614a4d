"""Hears the feed: segments and their classes, whistles and cheers."""
