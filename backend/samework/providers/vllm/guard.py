"""A supervisor script: it runs a command, and ends it with all its children once our process is gone.

That shows as a closed pipe or a new parent. A process that is killed can clean up nothing, and a vLLM left behind
would keep the GPU. So this one stands between them, as the leader of a process group of its own. It uses the standard
library alone.
"""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

GRACE_SECONDS = 10
_POLL_SECONDS = 0.1


def guard(owner: int, command: list[str]) -> None:
    told_to_stop: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: told_to_stop.append(number))
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    try:
        # A fork of the owner may hold the pipe open, so its death is also watched for.
        while child.poll() is None and os.getppid() == owner and not told_to_stop:
            if select.select([sys.stdin], [], [], _POLL_SECONDS)[0]:
                break
        if (status := child.returncode) is not None:
            print(f"\nvllm ended with {f'signal {-status}' if status < 0 else f'status {status}'}", flush=True)
        os.killpg(os.getpid(), signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            child.wait(GRACE_SECONDS)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    guard(int(sys.argv[1]), sys.argv[2:])
