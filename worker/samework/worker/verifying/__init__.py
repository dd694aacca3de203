"""Working a bundle's findings out again from its responses. It is done in a scratch database, and changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from samework.audits.bundles.file import BundleFile, DamagedBundleError, open_bundle
from samework.audits.bundles.loading import load
from samework.audits.bundles.writing import libraries, write_bundle
from samework.domain.bundle import ENDING, Verification, arrival_of
from samework.domain.enums import AnalysisKind
from samework.domain.text import count_of, listed
from samework.store import bundles
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from samework.worker.verifying.findings import check_findings
from samework.worker.verifying.measures import Measuring
from samework.worker.verifying.prompts import check_prompts
from samework.worker.verifying.record import Record
from samework.worker.verifying.upgrade import is_earlier

_ID = "verified"


def verify_audit(db: Database, id: str, *, text_models: bool) -> Verification:
    with _scratch() as folder:
        write_bundle(db, id, folder / f"audit{ENDING}")
        return verify_file(folder / f"audit{ENDING}", text_models=text_models)


def verify_file(path: Path, *, text_models: bool) -> Verification:
    """Raises `InputError` only for a file that can't be opened as a bundle at all."""
    with _scratch() as folder, open_database(folder) as db:
        with open_bundle(path, path.name) as file:
            record = Record(file.manifest.fingerprint)
            _note_libraries(file, record)
            for name in file.changed_files():
                record.problem("checksums", f"{name} has been changed, since its checksum differs.")
            try:
                with db.write() as tx:
                    load(tx, file, _ID)
                    bundles.set_measures_aside(tx)
            except DamagedBundleError as fault:
                record.problem("faults", str(fault))
                return record.closed()
        _check(db, record, text_models)
    return record.closed()


def _check(db: Database, record: Record, text_models: bool) -> None:
    with db.read() as tx:
        report = StoredReport(tx, _ID)
        assert report.analysis, "A bundle without one is not loaded."
        record.earlier = is_earlier(bundles.locked_plan(tx, _ID))
        if (made_by := report.analysis.version) != version("samework"):
            record.note(
                f"The findings were made by Samework {made_by}, and this is {version('samework')}. If they differ, "
                f"a method may have changed since: verify with {made_by} too."
            )
        record.checked("The hashes of the data and the prompts, and that no trial is missing or extra.")
        if (arrival := arrival_of(report.audit)) and arrival.plan_redacted:
            record.trusted(
                "The plan's hash, which also covers a key's variable or a folder that the bundle leaves out."
            )
        else:
            record.checked("The plan's hash.")
        check_prompts(tx, report, record)
        explorations = report.follow_ups(AnalysisKind.EXPLORATORY)
        if checks := len(report.follow_ups(AnalysisKind.SELF_CHECK)):
            record.trusted(f"{count_of(checks, 'self-check')}.")

    measuring = Measuring(db, _ID, record, text_models=text_models)
    check_findings(db, _ID, None, measuring, record)
    for each in explorations:
        if each.stale:
            record.trusted(f"Exploratory analysis {each.number}, made before some failed calls were made again.")
        else:
            check_findings(db, _ID, each.number, measuring, record)


def _note_libraries(file: BundleFile, record: Record) -> None:
    here = libraries()
    theirs = file.manifest.libraries.items()
    if others := [f"{name} {was} (here {here[name]})" for name, was in theirs if here.get(name, was) != was]:
        record.note(f"The bundle was written with {listed(others)}.")


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="samework-verify-") as folder:
        yield Path(folder)
