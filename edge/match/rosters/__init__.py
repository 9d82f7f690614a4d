"""Team sheets, and the library of teams."""
