"""Samework as a process."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def dashboard(*command):
    """Runs `samework serve`, or another command that serves, and gives the link that it prints."""
    arguments = [sys.executable, "-m", "samework.cli", *(command or ["serve"]), "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0].rstrip("/")
        finally:
            process.terminate()
        assert process.wait(30) == 0
