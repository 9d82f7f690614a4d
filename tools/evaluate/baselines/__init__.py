"""The papers' own methods and other tools, measured as the product is."""
