"""Where events and pictures go: the journal, MQTT, the web, the display, clips and video."""
