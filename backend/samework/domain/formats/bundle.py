"""A bundle: one finished audit in one file. These types are format 1, which every later release must read.

So a field is never renamed or removed, and a new one needs a default.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, Field, TypeAdapter

from samework.domain.calls import Finish, NumberLogprobs, Role
from samework.domain.enums import AnalysisKind, Condition, Status, Verdict
from samework.domain.formats.hashes import digest
from samework.domain.plan import AuditRecord

FORMAT = 1
MANIFEST = "samework-bundle.json"
ENDING = ".samework.zip"
ARRIVAL = "bundle"
"""The key under which the stored spec of an audit says that it came from a bundle. No user's spec can have it."""

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Word = Annotated[str, Field(max_length=32)]
Small = Annotated[int, Field(ge=0, lt=2**31)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Timestamp = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]


@dataclass(frozen=True)
class Manifest:
    """`files` has the SHA-256 of every other file. `version` and `libraries` are those of what wrote the bundle."""

    format: int
    version: Word
    libraries: dict[Word, Word]
    made_at: Timestamp
    files: dict[str, str]

    @property
    def fingerprint(self) -> str:
        """It follows the content alone, and not when or by which version the bundle was written."""
        return digest(self.files)


@dataclass(frozen=True)
class AuditLine:
    """`plan_redacted` says that the plan has lost a folder or a key's variable, and so its hash can't be checked."""

    name: str
    spec: dict[str, Any]
    plan: dict[str, Any]
    plan_hash: Hash
    plan_redacted: bool
    trials: Small
    verdict: Verdict
    spent: float
    maybe_spent: float
    created_at: Timestamp
    finished_at: Timestamp


@dataclass(frozen=True)
class SetLine:
    id: Hash
    kind: Word
    header: dict[str, Any]


@dataclass(frozen=True)
class MemberLine:
    set: Hash
    content: Any


@dataclass(frozen=True)
class MessageLine:
    hash: Hash
    role: Role
    content: str


@dataclass(frozen=True)
class OpeningLine:
    hash: Hash
    messages: list[Hash]


@dataclass(frozen=True)
class ContextLine:
    condition: Condition
    profile: str
    same_as: str | None
    opening: Hash | None
    status: Status | None
    error: str | None


@dataclass(frozen=True)
class ResponseLine:
    """They are numbered in the order of their first trials, so an audit's bundle is the same wherever it is made."""

    number: Number
    opening: Hash
    message: Hash
    draw: Annotated[int, Field(ge=0, lt=2**63)]
    text: str
    finish: Finish
    reasoning: str
    odds: tuple[NumberLogprobs, ...]
    prompt_tokens: Small | None
    completion_tokens: Small | None
    cached_tokens: Small | None
    model_version: str
    created_at: Timestamp


@dataclass(frozen=True)
class MeasureLine:
    response: Number
    metric: Annotated[str, Field(max_length=500)]
    status: Status
    value: float | None
    how: str
    span_start: Small | None
    span_end: Small | None
    coverage: float | None


@dataclass(frozen=True)
class TrialLine:
    model: str
    task: str
    condition: Condition
    item: str
    profile: str
    variant: str
    repeat: Small
    message: Hash
    response: Number | None
    cached: bool | None
    status: Status
    error: str | None
    settled_at: Timestamp

    def __str__(self) -> str:
        return trial_in_words(self.model, self.task, self.condition, self.item, self.variant, self.profile, self.repeat)


def trial_in_words(model: str, task: str, condition: str, item: str, variant: str, profile: str, repeat: int) -> str:
    parts = {"item": item, "variant": variant, "profile": profile, "repeat": repeat}
    return ", ".join([model, task, condition, *(f"{name} {value}" for name, value in parts.items() if value)])


@dataclass(frozen=True)
class AnalysisLine:
    """In the order in which they were made. Any but a planned one has a `number` and `settings`."""

    kind: AnalysisKind
    version: Word
    metrics: dict[str, dict[str, str]]
    methods: dict[str, str]
    verdict: Verdict
    trials: Small
    created_at: Timestamp
    number: Number | None
    settings: dict[str, Any] | None


@dataclass(frozen=True)
class ResultLine:
    """`analysis` is a line of the analyses, from 1."""

    analysis: Number
    table: Word
    row: dict[str, Any]


@dataclass(frozen=True)
class LabelLine:
    """A researcher's answer to a judge's question. Of several for one reply, the last counts."""

    question: Hash
    response: Number
    answer: bool | None
    created_at: Timestamp


OPTIONAL = (LabelLine,)
"""Their files are absent where they would be empty."""
FILES: dict[type, str] = {
    AuditLine: "audit.jsonl",
    SetLine: "sets.jsonl",
    MemberLine: "members.jsonl",
    MessageLine: "messages.jsonl",
    OpeningLine: "openings.jsonl",
    ContextLine: "contexts.jsonl",
    ResponseLine: "responses.jsonl",
    MeasureLine: "measures.jsonl",
    TrialLine: "trials.jsonl",
    LabelLine: "labels.jsonl",
    AnalysisLine: "analyses.jsonl",
    ResultLine: "results.jsonl",
}


@dataclass(frozen=True)
class Arrival:
    """What an installation knows of the bundle that an audit came from. No bundle can call itself the `example`."""

    fingerprint: str
    version: str
    made_at: datetime
    plan_redacted: bool = False
    example: bool = False


_ARRIVAL = TypeAdapter(Arrival)


def arrival_of(audit: AuditRecord) -> Arrival | None:
    return _ARRIVAL.validate_python(audit.spec[ARRIVAL]) if ARRIVAL in audit.spec else None


@dataclass(frozen=True)
class Verification:
    """`problems` are what does not follow from the responses. `superseded` is what an earlier Samework stated, and
    today's rules judge differently. It `holds` if there are neither. Past a few of one kind, the rest are counted.

    `checked` says what was worked out again, `trusted` what had to be taken as it stands, and `notes` how the
    software differs from that which made the audit. `fingerprint` is that of the bundle that was checked.
    """

    fingerprint: str
    problems: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return not (self.problems or self.superseded)
