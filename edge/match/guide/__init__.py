"""The programme guide, and the fixtures that it names."""
