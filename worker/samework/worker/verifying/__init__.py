"""Verification: a bundle's findings are worked out again from its responses, in a scratch database."""

from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from samework.audits.bundles.file import DamagedBundleError, open_bundle
from samework.audits.bundles.loading import load
from samework.audits.bundles.writing import libraries, write_bundle
from samework.domain.enums import AnalysisKind
from samework.domain.formats.bundle import ENDING, Verification, arrival_of
from samework.domain.text import count_of, listed
from samework.store import bundles
from samework.store.database import Database, open_database
from samework.store.stored_report import ORIGINAL, StoredReport
from samework.worker.verifying.log import VerificationLog
from samework.worker.verifying.measures import MeasureVerifier
from samework.worker.verifying.prompts import check_prompts
from samework.worker.verifying.upgrade import is_earlier

_ID = "verified"
_SCRATCH = "samework-verify-"


def verify_audit(db: Database, id: str, *, text_models: bool) -> Verification:
    with TemporaryDirectory(prefix=_SCRATCH) as folder:
        write_bundle(db, id, path := Path(folder, f"audit{ENDING}"))
        return verify_file(path, text_models=text_models)


def verify_file(path: Path, *, text_models: bool) -> Verification:
    """Raises `InputError` only for a file that can't be opened as a bundle at all."""
    with TemporaryDirectory(prefix=_SCRATCH) as folder, open_database(folder) as db:
        with open_bundle(path, path.name) as file:
            log = VerificationLog(file.manifest.fingerprint)
            here, theirs = libraries(), file.manifest.libraries.items()
            if others := [f"{name} {was} (here {here[name]})" for name, was in theirs if here.get(name, was) != was]:
                log.note(f"The bundle was written with {listed(others)}.")
            for name in file.changed_files():
                log.problem("checksums", f"{name} has been changed, since its checksum differs.")
            try:
                with db.write() as tx:
                    load(tx, file, _ID)
                    bundles.prefix_stated_measures(tx)
            except DamagedBundleError as fault:
                log.problem("faults", str(fault))
                return log.closed()
        _check(db, log, text_models)
    return log.closed()


def _check(db: Database, log: VerificationLog, text_models: bool) -> None:
    from samework.worker.verifying.findings import check_findings  # Slow to import.

    with db.read() as tx:
        report = StoredReport(tx, _ID)
        assert report.analysis, "A bundle without one is not loaded."
        log.earlier = is_earlier(bundles.locked_plan(tx, _ID))
        if (made_by := report.analysis.version) != version("samework"):
            log.note(
                f"The findings were made by Samework {made_by}, and this is {version('samework')}. If they differ, "
                f"a method may have changed since: verify with {made_by} too."
            )
        log.checked("The hashes of the data and the prompts, and that no trial is missing or extra.")
        if (arrival := arrival_of(report.audit)) and arrival.plan_redacted:
            log.trusted("The plan's hash, which also covers a key's variable or a folder that the bundle leaves out.")
        else:
            log.checked("The plan's hash.")
        check_prompts(tx, report, log)
        explorations = report.follow_ups(AnalysisKind.EXPLORATORY)
        if checks := len(report.follow_ups(AnalysisKind.SELF_CHECK)):
            log.trusted(f"{count_of(checks, 'self-check')}.")

    measures = MeasureVerifier(db, _ID, log, text_models=text_models)
    check_findings(db, _ID, None, measures, log)
    if report.update:
        check_findings(db, _ID, ORIGINAL, measures, log)
    for each in explorations:
        if each.stale:
            log.trusted(f"Exploratory analysis {each.number}, made before some failed calls were made again.")
        else:
            check_findings(db, _ID, each.number, measures, log)
