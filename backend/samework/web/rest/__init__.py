"""The JSON API. Its routes and fields are public."""
