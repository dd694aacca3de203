"""Missing values: the notes of the verdicts that they take away. These are stored, and pages know a row by them."""

SELECTED = "Values are missing unevenly, and that alone could make the gap among those that remain."
"""In place of `differs`. The row has no numbers."""
HIDDEN = "Values are missing unevenly, and a gap may be in those."
"""In place of a verdict that reassures."""
