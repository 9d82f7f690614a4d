"""The dashboard, the overlay, the viewers' page and the REST API."""
