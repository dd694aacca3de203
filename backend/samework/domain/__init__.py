"""The spec, the value types and the errors that every other layer shares."""
