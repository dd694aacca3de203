"""Matched pairs: the same work in variants that differ only in a cue."""
