"""One driver for files and live input: sources, then analyzers, then outputs."""
