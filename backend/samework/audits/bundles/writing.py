"""Writing a finished audit as a bundle, streamed in chunks."""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from datetime import datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path, PureWindowsPath
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from samework.audits.bundles.guards import source_fields
from samework.audits.follow_ups import finished_report
from samework.datasets import limits
from samework.domain.endpoints import PRESETS
from samework.domain.enums import AnalysisKind
from samework.domain.errors import InputError, SameworkError
from samework.domain.formats import bundle
from samework.domain.formats.hashes import digest
from samework.domain.plan import AuditRecord
from samework.domain.services import without_secrets
from samework.store import bundles
from samework.store.bundles import Line
from samework.store.codec import encode
from samework.store.database import Database, Tx, now

_LIBRARIES = (
    *("numpy", "scipy", "pandas", "scikit-learn", "statsmodels", "textstat", "pyphen", "markdown-it-py"),
    *("py3langid", "torch", "transformers"),
)
_PIECE = 64 * 1024
_KEY_VARIABLE = "api_key_env"


def libraries() -> dict[str, str]:
    """The versions of those that can move a number."""
    found = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[name] = version(name)[:32]
    return found


def write_bundle(db: Database, id: str, path: Path) -> str:
    """The file is whole or is left as it was. Returns its fingerprint."""
    files: dict[str, str] = {}
    draft = path.parent / f".{path.name}.part"
    try:
        with draft.open("wb") as file:
            file.writelines(bundle_pieces(db, id, files))
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} can't be written ({error.strerror}); choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return digest(files)


def bundle_pieces(db: Database, id: str, files: dict[str, str]) -> Iterator[bytes]:
    """The first is empty, and comes once the audit is known to be done. `files` is given their checksums."""
    with db.read() as tx:
        audit = finished_report(tx, id).audit
        if audit.trials > limits.ROWS:
            raise _too_large(f"has more than {limits.ROWS:,} trials")
        yield b""
        buffer, size = _UnseekableBuffer(), 0
        with ZipFile(cast(IO[bytes], buffer), "w") as archive:
            for kind, lines in _contents(tx, audit):
                checksum = hashlib.sha256()
                with archive.open(_entry(bundle.FILES[kind]), "w", force_zip64=True) as file:
                    for line in lines:
                        data = json.dumps(line, ensure_ascii=False, allow_nan=False, default=datetime.isoformat)
                        checksum.update(encoded := f"{data}\n".encode())
                        if (size := size + len(encoded)) > limits.UNPACKED_BYTES:
                            raise _too_large(f"would unpack to more than {limits.in_words(limits.UNPACKED_BYTES)}")
                        file.write(encoded)
                        if len(buffer.data) > _PIECE:
                            yield buffer.take()
                files[bundle.FILES[kind]] = checksum.hexdigest()
            if finished_report(tx, id).audit.finished_at != audit.finished_at:
                raise SameworkError("The audit was run again while its bundle was being written; ask for it again.")
            manifest = bundle.Manifest(bundle.FORMAT, version("samework"), libraries(), now(), files)
            archive.writestr(_entry(bundle.MANIFEST), json.dumps(encode(manifest), indent=2))
        yield buffer.take()


def _too_large(how: str) -> SameworkError:
    return SameworkError(f"This audit {how}, so nobody could open its bundle; export its tables instead.")


def has_hash(plan: Line, plan_hash: str) -> bool:
    """A preset's usual key variable is known everywhere, so it can be put back for the check."""
    usual = deepcopy(plan)
    for endpoint in _endpoints(usual):
        if preset := PRESETS.get(endpoint.get("preset") or ""):
            endpoint[_KEY_VARIABLE] = preset.api_key_env or None
    return plan_hash in (digest(plan), digest(usual))


def redacted_plan(plan: Line) -> Line:
    plan = deepcopy(plan)
    for route in _routes(plan):
        if route.get("folder"):
            route["folder"] = None
    for endpoint in _endpoints(plan):
        endpoint |= without_secrets(endpoint)
        if endpoint.get(_KEY_VARIABLE):
            endpoint[_KEY_VARIABLE] = None
    return plan


def _routes(plan: Line) -> list[Line]:
    named = [*plan["routes"].values(), plan.get("judges", {})]
    return [*(route for own in named for route in own.values()), plan["writer"] or {}]


def _endpoints(plan: Line) -> list[Line]:
    return [route["endpoint"] for route in _routes(plan) if route.get("endpoint")]


def _redacted_spec(spec: Line) -> Line:
    """A file keeps its name and loses its folders, which often hold their owner's."""
    spec = {name: deepcopy(value) for name, value in spec.items() if name != bundle.ARRIVAL}
    for endpoint in spec.get("endpoints", {}).values():
        endpoint |= without_secrets(endpoint)
        endpoint.pop(_KEY_VARIABLE, None)
    for section, field in source_fields(spec):
        if isinstance(section.get(field), str):
            section[field] = PureWindowsPath(section[field]).name
    return spec


def _audit_line(tx: Tx, audit: AuditRecord) -> Line:
    locked = bundles.locked_plan(tx, audit.id)
    plan, arrival = redacted_plan(locked), bundle.arrival_of(audit)
    redacted = arrival.plan_redacted if arrival else plan != locked and not has_hash(plan, audit.plan_hash)
    kept = ("plan_hash", "trials", "verdict", "spent", "maybe_spent", "created_at", "finished_at")
    line = {"name": audit.name, "spec": _redacted_spec(audit.spec), "plan": plan, "plan_redacted": redacted}
    return line | {name: getattr(audit, name) for name in kept}


def _contents(tx: Tx, audit: AuditRecord) -> Iterator[tuple[type, Iterable[Line]]]:
    id, line = audit.id, _audit_line(tx, audit)
    analyses, plans = bundles.analysis_lines(tx, id), [line["plan"]]
    for analysis in analyses.values():
        if analysis["kind"] == AnalysisKind.EXPLORATORY:
            analysis["settings"] = redacted_plan(analysis["settings"])
            plans.append(analysis["settings"])
    named = [plan.get(field) for plan in plans for field in ("panel", "placebos", "norms")]
    sets = sorted({*filter(None, named), *(task["items"] for plan in plans for task in plan["tasks"])})
    metrics = {key for each in analyses.values() for keys in each["metrics"].values() for key in keys.values()}
    yield bundle.AuditLine, [line]
    yield from bundles.data_lines(tx, id, sets, metrics)
    yield bundle.AnalysisLine, analyses.values()
    # A partial analysis is counted, but no page shows its results.
    partial = [id for id, each in analyses.items() if each["kind"] == AnalysisKind.PLANNED][:-1]
    shown = [(number, id) for number, id in enumerate(analyses, start=1) if id not in partial]
    rows = ((number, table, row) for number, id in shown for table, row in bundles.result_lines(tx, id))
    yield bundle.ResultLine, ({"analysis": number, "table": table, "row": row} for number, table, row in rows)


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
    return entry


class _UnseekableBuffer:
    """It can't seek, so zipfile never goes back to what has been handed on."""

    def __init__(self) -> None:
        self.data = bytearray()

    def write(self, data: Any) -> int:
        self.data += data
        return len(data)

    def flush(self) -> None:
        """Nothing leaves until it is taken."""

    def take(self) -> bytes:
        piece, self.data = bytes(self.data), bytearray()
        return piece
