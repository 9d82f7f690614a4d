"""The review page: watching, correcting and exporting a match afterwards."""
