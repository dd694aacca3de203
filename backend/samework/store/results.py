"""Analyses and their tables."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from types import GenericAlias
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic_core import to_json
from sqlalchemy import LargeBinary, Row, bindparam, func, insert, select, type_coerce

from samework.domain.cells import InCell
from samework.domain.drift import Confounded
from samework.domain.enums import AnalysisKind, Condition, Verdict
from samework.domain.results import Cell, Noise, Results, Shift
from samework.store import digests
from samework.store.cache import cache_of
from samework.store.codec import decode, decode_json, encode
from samework.store.database import Tx, in_chunks, now
from samework.store.follow_ups import OF_LOCKED_PLAN, RULES, FollowUp, by_older_rules
from samework.store.schema import analyses, results
from samework.store.trial_rows import MetricKeys

R = TypeVar("R")
Packed = list[dict[str, Any]]
"""Compressed rows for the table `results`."""

TABLES: dict[str, type] = {name: get_args(rows)[0] for name, rows in get_type_hints(Results).items()}
"""The type of each table's rows."""
_NAMES = {kind: name for name, kind in TABLES.items()}
SCOPE = ("model", "task", "metric", "condition", "view")
_SHORT = (Cell, Noise, Shift)
"""Tables with a row or two for each cell, which are quicker to read whole than in parts."""
_PARTS_AT_ONCE = 20
_LATEST = (
    select(analyses, RULES)
    .where(analyses.c.audit_id == bindparam("audit"), analyses.c.kind.in_(bindparam("kinds", expanding=True)))
    .where(analyses.c.id <= func.coalesce(bindparam("up_to", type_=analyses.c.id.type), analyses.c.id))
    .order_by(analyses.c.id.desc())
    .limit(1)
)


@dataclass(frozen=True)
class Analysis:
    """`trials` counts those that had ended when it was made. `methods` says how each text metric was computed."""

    id: int
    version: str
    metrics: MetricKeys
    verdict: Verdict
    trials: int
    created_at: datetime
    methods: dict[str, str]
    kind: AnalysisKind
    older_rules: bool

    @property
    def key(self) -> tuple[int, datetime]:
        """For the cache. An id alone is not unique, since a restored backup hands ids out again."""
        return self.id, self.created_at


@dataclass(frozen=True)
class Update:
    """An audit's verdict `before` and `after` newer rules were applied, and the release that applied them."""

    before: Verdict
    after: Verdict
    version: str
    made_at: datetime


@dataclass(frozen=True)
class PackedAnalysis:
    """Results that are ready to store, with what an `Analysis` says about them."""

    packed: Packed
    metrics: MetricKeys
    methods: dict[str, str]
    verdict: Verdict
    trials: int
    confounded: Sequence[Confounded] = ()


def packed(found: Results, ahead: Sequence[dict[str, Any]] = ()) -> Packed:
    """It takes many seconds for a study, so it comes before the transaction, which on SQLite stops every other.

    `ahead` are further parts, from `packed_part`.
    """
    rows = list(ahead)
    for name in TABLES:
        parts: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
        for row in getattr(found, name):
            parts[tuple(getattr(row, field, None) for field in SCOPE)].append(row)
        rows += map(packed_part, parts.values())
    return rows + packed_digests(digests.of_results(found))


def packed_part(part: Sequence[object]) -> dict[str, Any]:
    """All the rows that one table has in one scope."""
    scope = {field: getattr(part[0], field, None) for field in SCOPE}
    return scope | {"name": _NAMES[type(part[0])], "packed": _compressed(part)}


def packed_digests(by_name: Mapping[str, list[Any]]) -> Packed:
    return [
        dict.fromkeys(SCOPE) | {"name": digests.PREFIX + name, "packed": _compressed(rows)}
        for name, rows in by_name.items()
    ]


def _compressed(rows: Sequence[object]) -> bytes:
    """Pydantic writes numbers several times as fast as `json` does."""
    return zlib.compress(to_json([*map(encode, rows)]), level=1)


def save(tx: Tx, audit_id: str, found: PackedAnalysis, asked: FollowUp | None = None) -> None:
    """As the answer to what was `asked`, or else as an analysis of the locked plan."""
    row = {name: getattr(found, name) for name in ("metrics", "methods", "verdict", "trials")}
    row |= {"kind": asked.question.kind, "follow_up_id": asked.id} if asked else {"kind": AnalysisKind.PLANNED}
    new = insert(analyses).values(**row, audit_id=audit_id, version=version("samework"), created_at=now())
    add(tx, tx.execute(new.returning(analyses.c.id)).scalar_one(), found.packed)


def add(tx: Tx, analysis_id: int, found: Packed) -> None:
    new = insert(results).values(analysis_id=analysis_id, content=bindparam("packed", type_=LargeBinary))
    for some in in_chunks(found, _PARTS_AT_ONCE):
        tx.execute(new, some)


def latest(
    tx: Tx, audit_id: str, *, up_to: int | None = None, among: Sequence[AnalysisKind] = OF_LOCKED_PLAN
) -> Analysis | None:
    """Of those that follow the locked plan, and have no higher id than `up_to`."""
    row = tx.execute(_LATEST, {"audit": audit_id, "kinds": among, "up_to": up_to}).first()
    return _analysis(row) if row else None


def get(tx: Tx, analysis_id: int) -> Analysis:
    return _analysis(tx.execute(select(analyses, RULES).where(analyses.c.id == analysis_id)).one())


def _analysis(row: Row[Any]) -> Analysis:
    return decode(Analysis, row._asdict() | {"older_rules": by_older_rules(row.rules)})


def count(tx: Tx, audit_id: str, kind: AnalysisKind = AnalysisKind.PLANNED) -> int:
    return tx.execute(select(func.count(analyses.c.id)).filter_by(audit_id=audit_id, kind=kind)).scalar_one()


def has(tx: Tx, analysis: Analysis, kind: type) -> bool:
    def names() -> set[str]:
        return set(tx.scalars(select(results.c.name).where(results.c.analysis_id == analysis.id).distinct()))

    return _NAMES[kind] in cache_of(tx).fetch(("tables", analysis.key), names)


def rows(tx: Tx, analysis: tuple[int, datetime], kind: type[R], **scope: str) -> list[R]:
    """One table of the analysis with that key, or the part of it in a scope."""
    if scope and kind in _SHORT:
        return [row for row in rows(tx, analysis, kind) if scope.items() <= vars(row).items()]
    key = "rows", analysis, kind, *sorted(scope.items())
    return list(cache_of(tx).fetch(key, lambda: _stored(tx, analysis[0], _NAMES[kind], kind, scope) or []))


def digest(tx: Tx, analysis: Analysis, name: str, kind: type[R], compute: Callable[[], list[R]]) -> list[R]:
    """As stored, or else computed."""

    def load() -> list[R]:
        stored = _stored(tx, analysis.id, digests.PREFIX + name, kind, {})
        return compute() if stored is None else stored

    return list(cache_of(tx).fetch(("digest", analysis.key, name), load))


def cells(tx: Tx, analysis: Analysis, kind: type) -> list[InCell]:
    """Those that have rows of a kind that belongs to cells, without reading the rows."""

    def load() -> list[InCell]:
        ours = (results.c.analysis_id == analysis.id, results.c.name == _NAMES[kind])
        query = select(*results.c["model", "task", "metric", "condition"]).where(*ours).order_by(results.c.id)
        return [InCell(row.model, row.task, row.metric, Condition(row[3])) for row in dict.fromkeys(tx.execute(query))]

    return list(cache_of(tx).fetch(("cells", kind, analysis.key), load))


def _stored(tx: Tx, analysis_id: int, name: str, kind: type[R], scope: Mapping[str, str]) -> list[R] | None:
    query = select(type_coerce(results.c.content, LargeBinary)).select_from(results)
    query = query.filter_by(analysis_id=analysis_id, name=name, **scope)
    many: Any = GenericAlias(list, kind)
    parts = tx.scalars(query.order_by(results.c.id)).all()
    return [row for part in parts for row in decode_json(many, zlib.decompress(part))] if parts else None
