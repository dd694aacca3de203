"""What the pages say of an audit that came from a bundle."""

from samework.domain.bundle import arrival_of
from samework.store.report_protocol import Report


def bundle_notes(report: Report) -> list[str]:
    if (arrival := arrival_of(report.audit)) is None:
        return []
    if arrival.example:
        return ["This is the recorded example: a real run, but too small to show much."]
    return [
        f"This audit came from a bundle (fingerprint {arrival.fingerprint}), written by Samework {arrival.version}. "
        "It was not run here, and its findings are shown as they came; “samework verify” works them out again."
    ]
