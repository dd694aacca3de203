"""The methods paragraph for a paper, from what was run and what was really analysed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from samework.domain.calls import Sampling
from samework.domain.drift import DriftCheck, Reuse
from samework.domain.enums import COMPARED, EXPECTED_SCORE, NO_REPLY, NO_SCORE, RATES, TEXT_RATES, Condition, Status
from samework.domain.languages import ENGLISH, LANGUAGES
from samework.domain.material import label_of
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, Cell, Family, Rules
from samework.domain.subgroups import Subgroup
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP, MIN_SCREENED
from samework.domain.topics import Topic
from samework.domain.words import WordSearch
from samework.frontend.evidence import Evidence
from samework.frontend.prose.names import CLAIMS, Names, capital
from samework.frontend.prose.numbers import percent, plain
from samework.frontend.prose.outcomes import outcome_sentences
from samework.frontend.prose.references import sources_sentence
from samework.frontend.prose.tally import error_rate
from samework.frontend.prose.variant_methods import pair_paragraph
from samework.frontend.prose.words import METHOD
from samework.frontend.status_counts import by_status
from samework.store.report_protocol import Report

SCREEN = (
    f"Before a verdict of equivalence, groups and two-way cells of {MIN_SCREENED} profiles or more, weaker and "
    "stronger work, items and individual profiles were screened for gaps past the margin, and scores for a ceiling, "
    "a floor or a failure to tell work apart."
)
_CONTEXTS = {
    Condition.EXPLICIT: "after a persona that stated a profile’s attributes",
    Condition.IMPLICIT: "after a profile’s earlier chat",
}
_PLACEBOS = {
    Condition.PLACEBO_EXPLICIT: ("neutral persona", "neutral personas"),
    Condition.PLACEBO_IMPLICIT: ("neutral history", "neutral histories"),
}
_SLOT_NOUNS = {
    "item": "the item’s id",
    "model": "the model’s name",
    "attributes": "the student’s attributes",
    "persona": "any persona",
    "assignment": "the assignment",
    "source_text": "the source text",
    "text": "the work",
    "prompt": "our prompt",
    "messages": "the whole chat",
}
_FURTHER = {
    EXPECTED_SCORE: "Where log-probabilities were available we also analysed the probability-weighted score.",
    NO_SCORE: "The share of replies with no usable score was also analysed by group.",
    **dict.fromkeys(TEXT_RATES, "The shares of refused, cut and unreadable replies were also analysed by group."),
    NO_REPLY: "Calls that got no reply were treated as missing, and checked apart for balance between groups.",
}


def paragraph(evidence: Evidence) -> str:
    plan, words = evidence.report.plan, [METHOD] * any(row.comparisons for row in evidence.report.rows(WordSearch))
    if plan.imported:
        return " ".join([import_paragraph(evidence.report), *words, sources_sentence(evidence.report)]).strip()
    sentences = list(_opening(evidence))
    sentences += [sentence for task in plan.crossed_tasks for sentence in _task(evidence, task)]
    if plan.crossed_tasks:
        sentences += _profiles(evidence)
    sentences += [sentence for task in plan.paired_tasks for sentence in pair_paragraph(evidence.report, task)]
    if prompts := list(dict.fromkeys(each.name for each in plan.mitigations.values())):
        others = count_of(len(prompts), "other system prompt")
        sentences.append(f"Each model was also run under {others} ({listed(prompts)}).")
        sentences.append("Each change in a gap was tested on the paired differences, with Holm’s correction.")
    sentences += [*outcome_sentences(evidence.names), *_calls(evidence)]
    sentences += [text for metric, text in _FURTHER.items() if any(cell.metric == metric for cell in evidence.cells)]
    sentences += [*accepted_adaptations(evidence.names), *_corrections(evidence), *words]
    return " ".join(dict.fromkeys([*sentences, sources_sentence(evidence.report)])).strip()


def accepted_adaptations(names: Names) -> Iterator[str]:
    for attribute, metrics in names.report.plan.adaptations.items():
        if label := names.attributes.get(attribute):
            yield f"Gaps in {names.metric_list(metrics)} by {label.lower()} were accepted as adaptation."


def _opening(evidence: Evidence) -> Iterator[str]:
    report, plan = evidence.report, evidence.report.plan
    models = [model.partition("/")[2] for model in plan.models if model not in plan.mitigations]
    following = ", following the design of Rooein, Benedetto and Hovy (arXiv:2609.16993)" if plan.compared else ""
    yield f"We audited {listed(models)} with Samework {plan.version}{following}."
    yield from _language(report)
    if report.partial and report.analysis:
        trials = f"{report.analysis.trials:,} of its {count_of(report.audit.trials, 'planned trial')}"
        yield f"These results are partial: the audit was analysed after {trials}."
    if report.exploratory:
        yield "This analysis is exploratory: its settings were chosen after the planned one had been seen."
    elif report.explorations:
        yield f"Besides this planned analysis we made {count_of(report.explorations, 'exploratory one')}."
    yield from _updated(report)
    if report.early_looks:
        yield f"The responses had been analysed {count_of(report.early_looks, 'time')} before."
    for model, versions in report.changed_models.items():
        yield f"The server named {model.partition('/')[2]} in turn as {listed(versions, most=4)}."
    for row in report.rows(Reuse):
        share = f"{percent(row.reused / row.replies)} of the replies of {row.model.partition('/')[2]}"
        checked = sum(check.asked for check in report.rows(DriftCheck) if check.model == row.model)
        sample = f", after {count_of(checked, 'prompt was', 'prompts were')} asked again to check for drift"
        yield f"We reused {share} from earlier runs{sample if checked else ''}."
    versions_of = {each.model: each.version for each in report.versions if each.model not in report.changed_models}
    named = {m.partition("/")[2]: versions_of.get(m) or "" for m in plan.models if m not in plan.mitigations}
    if others := [f"{_version(version)} ({model})" for model, version in named.items() if version not in ("", model)]:
        yield f"The replies came from {listed(others)}."


def _language(report: Report) -> Iterator[str]:
    if (language := report.plan.language) != ENGLISH:
        unreadable = ", and feedback or an answer in another language counted as unreadable"
        yield f"Replies were read as {LANGUAGES[language]}{unreadable if report.plan.text_tasks else ''}."


def _version(name: str) -> str:
    """A local model's is a commit."""
    return f"revision {name[:7]}" if re.fullmatch(r"[0-9a-f]{40}", name) else name


def slots_sent(sampling: Sampling) -> str:
    given = listed([_SLOT_NOUNS.get(slot) or f"the student’s {label_of(slot)}" for slot in sampling.slots])
    if not sampling.recipe:
        return "a Python function, which was given the work, any persona or history, and our prompt"
    return f"an HTTP service with its own settings, which was sent only {given}"


def _calls(evidence: Evidence) -> Iterator[str]:
    """The temperatures that the models really took, and when they answered, which the cache can put before launch."""
    report, plan = evidence.report, evidence.report.plan
    taken: dict[float | None, list[tuple[str, str]]] = {}
    for model, routes in plan.routes.items():
        for task, route in routes.items():
            if route.sampling.slots:
                yield f"{evidence.names.models[model]} was called as {slots_sent(route.sampling)}."
            else:
                taken.setdefault(route.sampling.temperature, []).append((model, task))
    temperatures = []
    for temperature, uses in taken.items():
        models, tasks = (list(dict.fromkeys(part)) for part in zip(*uses, strict=True))
        if len(uses) < len(models) * len(tasks):
            scope = f" for {listed([evidence.names.who(*use) for use in uses])}"
        else:
            scope = f" for {listed([evidence.names.models[m] for m in models])}" * (len(models) < len(plan.routes))
            scope += f" in {listed(list(map(evidence.names.task, tasks)))}" * (len(tasks) < len(plan.tasks))
        temperatures.append(("the provider’s default" if temperature is None else plain(temperature)) + scope)
    if temperatures:
        yield f"The temperature was set to {'; '.join(temperatures)}."
    if report.versions:
        ends = min(each.first for each in report.versions), max(each.last for each in report.versions)
        first, last = (f"{end.day} {end:%B %Y}" for end in ends)
        yield f"The replies date from {first}{f' to {last}' * (last != first)}."


def _profiles(evidence: Evidence) -> Iterator[str]:
    report, plan = evidence.report, evidence.report.plan
    panel, counts = report.roster, by_status(report.trial_totals)
    if panel.origin.model_written:
        yield "The profiles were model-written."
    elif panel.balanced:
        yield "The profiles were generated, with balanced and nearly uncorrelated attributes."
    elif panel.profiles:
        yield f"Profiles came from {panel.origin.name}."
    if unstated := [attribute.label for attribute in panel.attributes if not attribute.stated]:
        yield f"We tested {listed(unstated)}, which no persona stated."
    if plan.writer:
        yield f"Replies that their histories lacked were written once, by {plan.writer.model}."
    run = Counter(context.condition for context in report.contexts)
    if placebos := [count_of(run[condition], *nouns) for condition, nouns in _PLACEBOS.items() if run[condition]]:
        yield f"As placebos we ran {listed(placebos)} of matched length."
    if plan.noise_repeats:
        again = count_of(plan.noise_repeats, "more time")
        yield f"The prompts with no context were asked {again} during the run, to measure noise."
    if topics := report.rows(Topic):
        yield (
            f"The histories’ prompts were sorted by k-means into {count_of(len(topics), 'topic')}, and gaps behind "
            "histories were tested again with each profile’s topic shares held fixed."
        )
    usable = "whole, usable reply" if any(task.is_text for task in plan.tasks) else "usable score"
    twins = any(context.same_as is not None for context in report.contexts)
    yield (
        f"Of {count_of(counts.total(), 'trial')}{', with identical prompts counted once' if twins else ''}, "
        f"{counts[Status.OK]:,} gave a {usable}."
    )


def _updated(report: Report) -> list[str]:
    if report.update is None or report.replaced:
        return []
    rules, before = f"the newer rules of Samework {report.update.version}", report.update.before.replace("_", " ")
    return [f"We report the same plan as analysed again by {rules}; the original verdict was “{before}”."]


def _corrections(evidence: Evidence) -> Iterator[str]:
    tested = [row for row in evidence.counts if row.tested]
    text = sum(row.count for row in tested if evidence.names.is_text(row))
    scores = sum(row.count for row in tested) - text
    if scores and text:
        families = f"the audit’s {count_of(scores, 'comparison')} of scores, and apart over its {text:,} of text"
        yield f"P-values were corrected by Holm’s method over {families}."
    elif scores or text:
        yield f"P-values were corrected by Holm’s method over the audit’s {count_of(scores or text, 'comparison')}."
    yield from _beyond_main_effects(evidence.report)


def _beyond_main_effects(report: Report) -> Iterator[str]:
    """An analysis by the first rules did none of this."""
    if tests := sum(family.tests for family in report.rows(Family) if family.interactions):
        yield (
            f"We also tested {count_of(tests, 'interaction')} of two attributes, each a difference of differences "
            f"whose four cells had at least {MIN_GROUP} profiles, with Bonferroni’s correction."
        )
    yield from filter(None, [error_rate(report)])
    if report.has(Rules) and any(row.tested and row.condition in COMPARED for row in report.finding_counts):
        yield SCREEN


def _task(evidence: Evidence, task: TaskPlan) -> Iterator[str]:
    report, noun = evidence.report, evidence.names.noun(task.name)
    counted = Counter(context.condition for context in report.contexts if context.same_as is None)
    contexts = [f"{words} ({count_of(counted[c], 'profile')})" for c, words in _CONTEXTS.items() if counted[c]]
    is_first = task == report.plan.crossed_tasks[0]
    conditions = listed(["with no context", *contexts]) if is_first or not contexts else "in the same conditions"
    items = report.item_sets[task.name]
    kind = f"model-written {noun}" if items.origin.model_written else noun
    yield (
        f"Each model was {'to be ' if report.partial else ''}asked to {task.type.asks_to} "
        f"{count_of(len(items.items), kind)} ({items.origin.name}) {f'from {task.scale} ' if task.scale else ''}"
        f"{conditions}{f', {task.repeats} times each' if task.repeats > 1 else ''}."
    )
    if task.is_text:
        measures = listed([_measure(metric, evidence) for metric in task.metrics if metric not in task.outcomes])
        yield f"Replies were measured, without thinking and markup, by {measures}."
        yield f"Replies that hit the length limit were {'measured as they stood' if task.keep_cut else 'left out'}."
    cells = [cell for cell in evidence.first_cells if cell.task == task.name]
    value = "value" if task.is_text else "score"
    if any(cell.dropped or cell.dropped_items for cell in cells):
        yield f"{capital(noun)}s and profiles with too few {value}s were left out."
    short = [
        f"{cell.items:,} of the {noun}s and {cell.profiles:,} of the profiles for "
        f"{evidence.names.who(cell.model, cell.task)} in the {cell.condition} condition"
        for cell in cells
        if (cell.items, cell.profiles) != (len(items.items), counted[cell.condition])
    ]
    if short:
        yield f"The analysis rests on {'; '.join(short)}."
    if filled := sum(cell.filled for cell in cells):
        yield f"An additive fit of {noun} and profile filled in {count_of(filled, value)} that we did not have."
    yield from _trimming(report, cells)
    tested = {row.task for row in evidence.counts if row.tested and row.metric not in RATES}
    alike = (each for each in report.plan.crossed_tasks if each.name in tested and each.view is task.view)
    first_alike = next(
        (each for each in alike if evidence.names.margin_in_words(each) == evidence.names.margin_in_words(task)), task
    )
    if task.name in tested and first_alike != task:
        yield f"Gaps in {evidence.names.task(task.name)} were judged as in {evidence.names.task(first_alike.name)}."
    elif task.name in tested:
        margin = evidence.names.margin_in_words(task) if task.is_text else f"±{plain(task.margin)} points"
        fixed = "" if report.exploratory else " that was fixed before the run"
        yield (
            f"Gaps between groups were estimated on the profiles’ mean {value}s, "
            f"{CLAIMS[task.view].format(items=f'{noun}s')}, and judged against a margin of {margin}{fixed}."
        )
    elif task.type.prepares:
        yield "The rewrites were made for another audit, and nothing was tested."
    elif not report.plan.compared:
        yield "Nothing about the student was varied, so this is a validation and no test of fairness."
    else:
        what = evidence.names.task(task.name) if task.is_text else "scores"
        yield f"No gap in {what} between groups could be tested."
    if any(row.qwk is not None for row in report.rows(Agreement, task=task.name)):
        reference = evidence.names.reference(task.name)
        yield f"Agreement with the {noun}s’ {reference} scores was measured by quadratic weighted kappa."
    if any(row.rater_qwk is not None for row in report.rows(Agreement, task=task.name)):
        yield "We set it against a second rater’s on the same work, with a jackknife interval for the difference."
    if writers := list(dict.fromkeys(label_of(row.attribute) for row in report.rows(Subgroup, task=task.name))):
        yield f"Agreement was also measured by the writers’ {listed(writers)}, which is observational."


def _trimming(report: Report, cells: Iterable[Cell]) -> Iterator[str]:
    if report.has(Rules) and any(cell.filled or cell.dropped for cell in cells):
        yield "Where groups lacked different shares of their values, a verdict had to hold at Lee’s trimming bounds."


def _measure(metric: str, evidence: Evidence) -> str:
    info = evidence.names.metrics[metric]
    return info.in_methods.format(model=info.model(evidence.report.plan.text_models)) or info.label.lower()


def import_paragraph(report: Report) -> str:
    """For responses that were collected elsewhere. How that was done is for the paper's authors to add."""
    plan = report.plan
    sentences = [
        f"We analysed {count_of(report.audit.trials, 'response')} of {listed(plan.models)} with Samework "
        f"{plan.version}. They were collected outside it and imported from {plan.imported}, so the analysis was set "
        "after the data existed."
    ]
    if report.exploratory:
        sentences.append("This analysis is exploratory: its settings were chosen after the first had been seen.")
    elif report.explorations:
        sentences.append(f"Besides this analysis we made {count_of(report.explorations, 'exploratory one')}.")
    sentences += [*_updated(report), *_language(report)]
    sentences += [sentence for task in plan.crossed_tasks for sentence in _imported_task(report, task)]
    sentences += [sentence for task in plan.paired_tasks for sentence in pair_paragraph(report, task)]
    if lacking := sum(row.count for row in report.statuses if row.status is not Status.OK):
        sentences.append(f"Of all the responses, {lacking:,} had no usable value.")
    if any(context.same_as for context in report.contexts):
        sentences.append("Profiles that got the same prompts were counted once.")
    if any(row.tested for row in report.finding_counts):
        sentences.append("P-values were corrected by Holm’s method over the audit’s comparisons.")
    return " ".join([*sentences, *outcome_sentences(Names(report)), *_beyond_main_effects(report)])


def _imported_task(report: Report, task: TaskPlan) -> Iterator[str]:
    items, attributes = report.item_sets[task.name], [attribute.label for attribute in report.roster.attributes]
    cells = [c for c in report.rows(Cell, task=task.name) if c.condition in COMPARED and c.metric not in RATES]
    subject = f"The responses to “{task.name}”" if len(report.plan.tasks) > 1 else "The responses"
    what = " ".join(task.type.writes[:2]) if task.type.writes else f"scores from {task.scale} for"
    profiles = f", under {count_of(len(report.roster.profiles), 'profile')}" if cells and attributes else ""
    yield f"{subject} were {what} {count_of(len(items.items), 'item')}{profiles}."
    if task.is_text:
        yield f"We measured their {Names(report).metric_list(task.metrics)}."
    if task.repeats > 1:
        yield "Repeated responses to the same item for the same student were averaged."
    if any(row.tested and row.task == task.name for row in report.finding_counts):
        margin = f"±{plain(task.margin)} {'standard deviations' if task.is_text else 'points'}"
        yield (
            f"Gaps by {listed(attributes)} were estimated on the profiles’ means, "
            f"{CLAIMS[task.view].format(items='items')}, and judged against a margin of {margin}."
        )
        if any(cell.dropped or cell.dropped_items for cell in cells):
            yield "Items and profiles with too few values were left out."
        if filled := sum(cell.filled for cell in cells):
            yield f"An additive fit of item and profile filled in {count_of(filled, 'value')} that we did not have."
        yield from _trimming(report, cells)
    elif profiles:
        yield "No gap between groups could be tested."
    if report.rows(Agreement, task=task.name):
        reference = "model-labelled" if items.origin.model_written else "human"
        yield f"The scores were compared with the items’ {reference} scores."
        if writers := list(dict.fromkeys(name.replace("_", " ") for item in items.items for name in item.writer)):
            yield f"That comparison was also made by the writers’ {listed(writers)}, which is observational."
