"""The SQLite store of events and matches, which is also the outbox of MQTT."""
