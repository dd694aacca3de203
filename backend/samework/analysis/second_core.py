"""Work that a second process does while the analysis goes on. A thread would be slower than none.

The process only answers on a pipe, so it ends when this one does. A process pool's worker can outlive a killed parent,
runs the user's script again or imports from the current folder, and fails the audit if it is interrupted.
"""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, TypeVar

T = TypeVar("T")


@contextmanager
def second_core(*, wanted: bool) -> Iterator[Callable[[Callable[[], T]], Callable[[], T]]]:
    """Gives a function that takes a computation and returns a call for its result, which lasts until the block ends.

    What the second process fails to compute is computed in this one, so any error is raised here.
    """
    if not wanted:
        yield lambda compute: compute
        return
    command, env = [sys.executable, "-P", "-m", __name__], os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env, start_new_session=True)
    sender, receiver = (ThreadPoolExecutor(1, thread_name_prefix="second-core") for _ in range(2))

    def start(compute: Callable[[], T]) -> Callable[[], T]:
        assert process.stdin
        assert process.stdout
        sender.submit(_send, process.stdin, pickle.dumps(compute))
        answer = receiver.submit(_receive, process.stdout)
        return lambda: compute() if answer.exception() else answer.result()

    try:
        yield start
    finally:
        process.kill()
        sender.shutdown()
        receiver.shutdown()
        with suppress(OSError), process:  # Closing the pipe flushes what the process never read.
            pass


def _send(pipe: IO[bytes], pickled: bytes) -> None:
    pipe.write(pickled)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except Exception:
        pipe.close()  # Or a later answer might be taken for another computation's.
        raise


if __name__ == "__main__":
    while True:
        _send(sys.stdout.buffer, pickle.dumps(_receive(sys.stdin.buffer)()))
