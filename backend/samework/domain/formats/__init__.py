"""The public formats, written out: export columns and hash recipes. None follows a dataclass, so those can change."""
