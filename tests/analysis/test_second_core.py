import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from samework.analysis.second_core import second_core


def test_it_needs_no_other_program_imports_nothing_from_the_folder_and_is_gone_afterwards(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*filter(None, sys.path)])
    monkeypatch.setenv("PATH", "")
    with second_core(wanted=True) as start:
        pid = start(os.getpid)()
        assert os.getpgid(pid) != os.getpgid(0)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_what_it_fails_to_compute_is_computed_here():
    with second_core(wanted=True) as start:
        os.kill(start(os.getpid)(), signal.SIGKILL)
        assert start(partial(len, bytes(10**6)))() == 10**6
        assert start(os.getpid)() == os.getpid()
    with second_core(wanted=True) as start, pytest.raises(ValueError, match="four"):
        start(partial(int, "four"))()


def test_stray_output_never_shifts_the_answers():
    with second_core(wanted=True) as start:
        _, *answers = map(start, [partial(os.write, 1, b"?"), partial(int, "1"), partial(int, "2"), partial(int, "3")])
        assert [each() for each in answers] == [1, 2, 3]


def test_it_ends_with_a_killed_parent_and_never_runs_its_script(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import functools, os\n"
        "from samework.analysis import second_core as module\n"
        "print('ran', flush=True)\n"
        "module.DEVNULL = None  # So the test's pipe stays open for as long as the second process lives.\n"
        "with module.second_core(wanted=True) as start:\n"
        "    start(functools.partial(eval, f'__import__(\"os\").kill({os.getpid()}, 9), bytes(10**7)'))()\n"
    )
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60, check=False)

    assert (ended.returncode, ended.stdout) == (-signal.SIGKILL, "ran\n")
