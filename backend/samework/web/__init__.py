"""HTTP: the pages, the JSON API, and the guard in front of both."""
