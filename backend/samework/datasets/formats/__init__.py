"""File formats: from a file to a table of strings."""
