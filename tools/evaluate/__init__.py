"""Measures the product on the corpus, from its own events and with its default settings."""
