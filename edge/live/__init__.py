"""The live run: feeds into one inbox, the analyzers on one thread, and events out to the outputs."""
