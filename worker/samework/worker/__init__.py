"""The engine, its stages, and the runner that drives it."""
