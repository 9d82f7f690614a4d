"""Setting up, checking and measuring the box itself."""
