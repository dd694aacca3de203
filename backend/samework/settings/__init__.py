"""The environment variables that Samework reads."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path


@dataclass(frozen=True)
class Settings:
    home: Path
    database_url: str = field(repr=False)
    broker_url: str = field(repr=False)
    secret_key: str = field(repr=False)
    public_url: str = ""
    token: str = field(default="", repr=False)

    @classmethod
    def load(cls, home: str | os.PathLike[str] | None = None) -> "Settings":
        """Read the environment. A `home` given here stands alone: it has its own database and no broker."""
        folder = Path(home or os.environ.get("SAMEWORK_HOME") or user_data_path("samework", appauthor=False))
        folder = folder.expanduser().resolve()
        shared = {} if home else os.environ
        return cls(
            home=folder,
            database_url=shared.get("SAMEWORK_DATABASE_URL", ""),
            broker_url=shared.get("SAMEWORK_BROKER_URL", ""),
            secret_key=os.environ.get("SAMEWORK_SECRET_KEY", ""),
            public_url=os.environ.get("SAMEWORK_PUBLIC_URL", "").strip().removesuffix("/"),
            token=os.environ.get("SAMEWORK_TOKEN", "").strip(),
        )
