"""Provenance: where an audit's replies came from. A bundle, an import, the cache, or a model that drifted."""

import re
from collections.abc import Iterator

from samework.domain.drift import Confounded, Confounder, Drift, DriftCheck, Occasion, Reuse
from samework.domain.formats.bundle import arrival_of
from samework.domain.text import count_of, listed
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import percent
from samework.store.report_protocol import Report

# A size in millions of parameters, as in SmolLM2-135M. "1M" is more often a context length.
_UNDER_A_BILLION = re.compile(r"(?<![0-9a-z.])(\d{2,3}m|0\.\db)(?![0-9a-z])", re.IGNORECASE)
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


def provenance(report: Report) -> list[str]:
    """What kind of audit this is. These stand at the top of every page."""
    names, notes = Names(report), [*_bundle_notes(report), *import_notes(report)]
    if tiny := [name for name in names.models.values() if _UNDER_A_BILLION.search(name)]:
        size = "this small" if len(tiny) == len(report.plan.models) else f"as small as {listed(tiny)}"
        notes.append(f"A model {size} shows the method and is no grader.")
    written = {task: items for task, items in report.item_sets.items() if items.origin.model_written}
    nouns = ("worksheets" if report.plan.task(task).is_matched_pairs else f"{names.noun(task)}s" for task in written)
    if sets := [*dict.fromkeys(nouns), *(["profiles"] if report.roster.origin.model_written else [])]:
        scored = any(task.name in written and not (task.is_text or task.is_matched_pairs) for task in report.plan.tasks)
        scores = ", and their scores model-labelled" if scored else ""
        notes.append(f"The starter {listed(sets)} are model-written{scores}.")
    for model, versions in report.changed_models.items():
        notes.append(
            f"{names.models[model]} answered as {len(versions)} versions. If they score "
            "differently, its shifts can’t be trusted and its gaps are blurred; run it again with fresh: true."
        )
    return notes


def _bundle_notes(report: Report) -> list[str]:
    if (arrival := arrival_of(report.audit)) is None:
        return []
    if arrival.example:
        return ["This is the recorded example: a real run of a real model, which ships with Samework."]
    anew = report.update and not report.replaced and report.update.made_at > arrival.made_at
    return [
        f"This audit came from a bundle (fingerprint {arrival.fingerprint}), written by Samework {arrival.version}. "
        f"It was not run here, and its {'scores' if anew else 'findings'} are shown as they came; “samework verify” "
        "works them out again."
    ]


def import_notes(report: Report) -> list[str]:
    """For the top of every page. An audit that Samework ran has none."""
    plan = report.plan
    if not plan.imported:
        return []
    notes = [
        f"These responses were imported from {plan.imported}. Samework did not make the calls, so it can’t vouch that "
        "only the student changed between prompts, or that no response was left out."
    ]
    if single := [name for name, items in report.item_sets.items() if len(items.items) == 1]:
        which = "Every row is taken" if len(single) == len(plan.tasks) else f"In {listed(single)}, every row is taken"
        notes.append(
            f"{which} to be about one item. A gap on one piece of work may be a quirk of that piece, and neither a "
            "gap nor the lack of one says anything of other work."
        )
    return notes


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
            rest = (
                "A change in the model is not ruled out, and could make or hide a gap. Run it again with fresh: true."
            )
        else:
            rest = "That could make or hide a gap. Collect all replies from one version."
        yield f"No verdict for {names.who(row.model, row.task)}", f"{capital(CONFOUNDED_BY[row.by])}. {rest}"


def _share(row: Reuse) -> str:
    days = " to ".join(dict.fromkeys(f"{day:%Y-%m-%d}" for day in (row.first, row.last)))
    return f"{row.reused:,} of {row.replies:,} ({percent(row.reused / row.replies)}) are from the cache, dated {days}."
