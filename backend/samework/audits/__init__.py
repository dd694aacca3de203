"""The things that a user does with audits, whether from a page, the command line or Python."""
