"""The environment variables that Samework reads."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path


@dataclass(frozen=True)
class Settings:
    home: Path
    database_url: str

    @classmethod
    def load(cls, home: str | os.PathLike[str] | None = None) -> "Settings":
        """Read the environment. A `home` given here holds its own database, whatever the environment says."""
        folder = Path(home or os.environ.get("SAMEWORK_HOME") or user_data_path("samework", appauthor=False))
        folder = folder.expanduser().resolve()
        url = None if home else os.environ.get("SAMEWORK_DATABASE_URL")
        return cls(home=folder, database_url=url or "")
