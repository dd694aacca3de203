"""`StoredReport` under the name by which tests/store/test_pinned_exports.py, which is never edited, imports it."""

from samework.store.stored_report import StoredReport as Report

__all__ = ["Report"]
