"""Holding an audit at a known point, and judging what it did."""

import threading
from collections import Counter

from tests.support import school
from tests.support.servers import wait_until


class Hold:
    """A model that answers `after` calls and keeps the rest waiting until the end of a `with`.

    A slot is freed in the commit that stores its reply. So once every slot is held, the calls in flight are known.
    """

    def __init__(self, *, after, model=school.fair):
        self.calls = []
        self._left, self._model = after, model
        self._lock, self._released = threading.Lock(), threading.Event()

    def __call__(self, call):
        with self._lock:
            self._left -= 1
            if held := self._left < 0 and not self._released.is_set():
                self.calls.append(call)
        if held:
            self._released.wait()
        return self._model(call)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.release()

    def wait_for(self, calls):
        wait_until(lambda: len(self.calls) >= calls)

    def release(self):
        self._released.set()


def texts(calls):
    return Counter(call.text for call in calls)


def repeats(calls):
    """How many times too often each prompt was sent."""
    return texts(calls) - Counter(texts(calls).keys())


def assert_whole(audit):
    assert audit.state == "done", audit.reason
    responses = audit.table("responses")
    assert Counter(responses["status"]) == {"ok": audit.trials}
    assert not responses.duplicated(["model", "condition", "profile", "item"]).any()
