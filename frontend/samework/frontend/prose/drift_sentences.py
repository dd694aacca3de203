"""Reused replies and drift, in sentences: how much of an audit is older than it, and what the check found."""

from collections.abc import Iterator

from samework.domain.drift import Confounded, Confounder, Drift, DriftCheck, Occasion, Reuse
from samework.domain.text import count_of
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import percent
from samework.store.report_protocol import Report

CONFOUNDED_BY = {
    Confounder.AGE: "the replies on one side of a comparison are older",
    Confounder.VERSION: "different versions of the model answered for different students",
}
_OCCASIONS = {
    Occasion.CACHE: "Before cached replies were reused",
    Occasion.ADDRESS: "When its endpoint moved to another address",
    Occasion.PAUSE: "After a long pause",
    Occasion.AGE: "Since some groups were asked later than others",
}
_FOUND = {
    Drift.NONE: "every value came back the same",
    Drift.NOISE: "their values moved by chance alone, and by less than the margin",
    Drift.UNCLEAR: "a change in the model could not be ruled out, so the task’s calls were made anew",
    Drift.VALUES: "their values had moved, so every call was made anew",
    Drift.VERSION: "another version of the model answered, so every call was made anew",
}


def reuse_sentences(report: Report, names: Names) -> Iterator[tuple[str, str]]:
    """A lead and a text for each model that reused replies or was checked."""
    reuse = {row.model: row for row in report.rows(Reuse)}
    for model in report.plan.models:
        checks = [check for check in report.rows(DriftCheck) if check.model == model and check.asked]
        sentences = [_share(reuse[model])] if model in reuse else []
        for occasion in dict.fromkeys(check.occasion for check in checks):
            its = [check for check in checks if check.occasion is occasion]
            found = max((check.drift for check in its), key=list(Drift).index)
            asked = count_of(sum(check.asked for check in its), "prompt was", "prompts were")
            sentences.append(f"{_OCCASIONS[occasion]}, {asked} asked again, and {_FOUND[found]}.")
        if sentences:
            yield f"{'Reused' if model in reuse else 'Earlier'} replies of {names.models[model]}", " ".join(sentences)


def confounded_sentences(report: Report, names: Names) -> Iterator[tuple[str, str]]:
    for row in report.rows(Confounded):
        if row.by is Confounder.AGE:
            rest = "A change in the model is not ruled out, and could make or hide a gap. Run the audit again."
        else:
            rest = "That could make or hide a gap. Collect all replies from one version."
        yield f"No verdict for {names.who(row.model, row.task)}", f"{capital(CONFOUNDED_BY[row.by])}. {rest}"


def _share(row: Reuse) -> str:
    days = " to ".join(dict.fromkeys(f"{moment:%Y-%m-%d}" for moment in (row.first, row.last)))
    return f"{row.reused:,} of {row.replies:,} ({percent(row.reused / row.replies)}) are from the cache, dated {days}."
