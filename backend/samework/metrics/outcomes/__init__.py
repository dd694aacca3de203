"""Outcomes: the readers of the metrics that a user defines."""
