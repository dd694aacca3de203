"""The verification log: what has been checked, taken on trust and found wrong so far."""

from collections import Counter

from samework.domain.formats.bundle import Verification

_MOST_OF_A_KIND = 10


class VerificationLog:
    """`earlier` says that the audit is from an earlier Samework, whose rules may have been other than today's."""

    def __init__(self, fingerprint: str) -> None:
        self.earlier = False
        self._found = Verification(fingerprint)
        self._counts: Counter[tuple[str, bool]] = Counter()

    def problem(self, kind: str, words: str, *, of_rules: bool = False) -> None:
        """`kind` is a plural, under which those past the first few are counted.

        A difference is `of_rules` if other rules could explain it. In an earlier audit it is then only superseded.
        """
        superseded = of_rules and self.earlier
        self._counts[kind, superseded] += 1
        if self._counts[kind, superseded] <= _MOST_OF_A_KIND:
            self._lines(superseded).append(words)

    def checked(self, words: str) -> None:
        self._found.checked.append(words)

    def trusted(self, words: str) -> None:
        self._found.trusted.append(words)

    def note(self, words: str) -> None:
        self._found.notes.append(words)

    def closed(self) -> Verification:
        for (kind, superseded), count in self._counts.items():
            if count > _MOST_OF_A_KIND:
                self._lines(superseded).append(f"In all, {count:,} {kind} differ.")
        for lines in (self._found.checked, self._found.trusted, self._found.notes):
            lines[:] = dict.fromkeys(lines)
        return self._found

    def _lines(self, superseded: bool) -> list[str]:
        return self._found.superseded if superseded else self._found.problems
