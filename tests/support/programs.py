"""Programs outside Python that some tests need."""

import os
import shutil

import pytest


def find_program(*names, path=None):
    """Skips the test where none of them is installed; in CI, fails it."""
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
