"""Times the product beside its peers, and runs it for a long time."""
