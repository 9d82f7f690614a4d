"""Maintainers' tools: train, evaluate and bench. Never installed."""
