"""Samework as a process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import yaml


@contextmanager
def dashboard(*command):
    """Runs `samework serve`, or another command that serves, and gives the link that it prints."""
    arguments = [sys.executable, "-m", "samework.cli", *(command or ["serve"]), "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
        assert process.wait(30) == 0


def follow(link):
    """Opens a dashboard's link as a browser does. Gives where it leads, and a function that reads any of its pages."""
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(url):
        with opener.open(url) as response:
            return response.read().decode()

    with opener.open(link) as landed:
        return landed.url.rstrip("/"), fetch


def start(*command, env=None, **options):
    """`env` is added to this process's environment."""
    arguments = [sys.executable, "-m", "samework.cli", *map(str, command)]
    return subprocess.Popen(arguments, env=os.environ | (env or {}), text=True, **options)


class Run:
    """`samework run` on a spec. As a context, it kills the command if a test leaves it running."""

    def __init__(self, spec, folder):
        (folder / "spec.yaml").write_text(yaml.safe_dump(spec))
        self.process = start("run", folder / "spec.yaml", stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def __enter__(self):
        self.audit_id = self.process.stdout.readline().strip()
        assert self.audit_id, self.process.communicate()[1]
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def end(self):
        """Its exit status and what it said."""
        said = self.process.communicate(timeout=120)[1]
        assert "Traceback" not in said, said
        return self.process.returncode, said
