"""The New audit page, and its preview of the audit's power, its prompts, its pairs and the replies that were tried."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context
from functools import partial

from samework.design.audit import Design
from samework.design.builder import usual_attributes
from samework.design.pairs.checks import number_differences
from samework.design.pairs.cues import cue_sets
from samework.design.rewrites import STYLES
from samework.design.tasks import Task
from samework.domain import calls
from samework.domain.enums import Condition
from samework.domain.material import PairSet
from samework.domain.metric_info import BERTSCORE_CHOICES, LIGHT_BERTSCORE, TextModels
from samework.domain.per_item import PerItemSettings
from samework.domain.planning import Basis, Outlook, Step, TimeEstimate, TimePart, about, roughly
from samework.domain.slot_values import Subjects, slot_values
from samework.domain.spec_io import as_yaml, spec_data
from samework.domain.task_types import TASK_TYPES
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_ITEMS
from samework.domain.topics import BY_WORDS, TopicSettings
from samework.frontend.diffs import Part, word_diff
from samework.frontend.forms import outcome_editor
from samework.frontend.forms.launch.fields import OWN_CUES, Form, joined
from samework.frontend.forms.launch.offers import Offers, takes_all
from samework.frontend.forms.launch.pair_editor import placeholders, variant_rows
from samework.frontend.forms.launch.problems import Problems
from samework.frontend.forms.launch.questions import QUESTIONS, STUDIES, is_chosen
from samework.frontend.forms.launch.rewrite_review import review_of
from samework.frontend.pages.transcript import marked_reply, slot_turns, turns
from samework.frontend.prose.names import CONDITIONS, VIEWS, task_title
from samework.frontend.prose.numbers import plain
from samework.frontend.render import render
from samework.metrics import METRICS, TEXT_METRICS
from samework.providers import PROVIDERS
from samework.providers.limits import SILENT_SECONDS

MOST_SHOWN_PAIRS = 30
MOST_SLOW_PARTS = 2
BASES = {
    Basis.MEASURED: "measured here",
    Basis.LIMIT: "by its rate limit",
    Basis.BATCH: "in batches",
    Basis.REFERENCE: "as on two CPU cores",
    Basis.GUESS: "a guess",
}
UNWRITTEN = "(The history writer’s reply goes here.)"
_NAME = re.compile(r"\b[A-ZÀ-ÖØ-Þ]\w{2,}(?: [A-ZÀ-ÖØ-Þ]\w+)*")
_OPENERS = {"the", "she", "her", "his", "they", "their", "our", "you", "this", "then", "how", "what", "when", "after"}


@dataclass(frozen=True)
class PowerSummary:
    """One task's outlook in short. `facts` are short answers by their headings."""

    title: str
    enough: bool
    standing: str
    facts: dict[str, str]


@dataclass(frozen=True)
class Prompt:
    label: str
    condition: Condition
    turns: list[tuple[str, list[Part]]]


@dataclass(frozen=True)
class PairDiff:
    """`variants` has each one's text as changes to the `reference`; None if it is too long to compare."""

    item: str
    reference: str
    correct: float | None
    variants: dict[str, list[Part] | None]


@dataclass(frozen=True)
class PairsShown:
    """`differences` are in the work itself, and `leftovers` are cues that were changed in only some places."""

    count: int
    variants: list[str]
    diffs: list[PairDiff]
    differences: list[str]
    leftovers: list[str]


def form_page(form: Form, offers: Offers, *, problems: Problems, **shown: object) -> str:
    usual = TextModels()
    cues = {name: f"{each.label}: {{{'}, {'.join(each.slots)}}}" for name, each in cue_sets().items()}
    return render(
        "new.html",
        form=form,
        offers=offers,
        problems=problems,
        labels={},
        placeholders=placeholders(form),
        takes_all=partial(takes_all, form, offers),
        variant_rows=partial(variant_rows, form),
        review_of=partial(review_of, form),
        STYLES=STYLES,
        marked_reply=marked_reply,
        task_title=task_title,
        usual_attributes={each.label: joined(each.levels) for each in usual_attributes()},
        usual={"per_item": PerItemSettings(), "topics": TopicSettings(), "text_models": usual},
        options={
            "view": {"": "Automatic"} | {view.value: term.label for view, term in VIEWS.items()},
            "cues": cues | {OWN_CUES: "My own cues"},
            "frame_cues": {name: each.label for name, each in cue_sets().items()} | {OWN_CUES: "My own cues"},
            "bertscore": {"" if name == usual.bertscore else name: label for name, label in BERTSCORE_CHOICES.items()},
            "topics": {"": "Their meaning", BY_WORDS: "Shared words"},
        },
        roughly=roughly,
        about=about,
        BASES=BASES,
        SILENT_SECONDS=SILENT_SECONDS,
        LIGHT_BERTSCORE=LIGHT_BERTSCORE,
        PROVIDERS=PROVIDERS,
        QUESTIONS=QUESTIONS,
        STUDIES=STUDIES,
        is_chosen=partial(is_chosen, form),
        OUTCOME_KINDS=outcome_editor.KINDS,
        starting_rows=outcome_editor.starting_rows,
        outcome_row=outcome_editor.row_of,
        METRICS=METRICS,
        MIN_ITEMS=MIN_ITEMS,
        TEXT_METRICS=TEXT_METRICS,
        **shown,
    )


def design_preview(
    design: Design, slots: Mapping[str, Sequence[str]], outlook: Sequence[Outlook], time: TimeEstimate
) -> dict[str, object]:
    """`slots` has what each audited model takes in place of a chat, if anything."""
    sets = [*(task.items for task in design.tasks), design.panel]
    return {
        "design": design,
        "smallest_gaps": smallest_gaps(outlook),
        "power_summaries": power_summaries(outlook),
        "prompts": {task.plan.name: prompts(design, task, slots) for task in design.tasks},
        "notes": list(dict.fromkeys(note for each in sets for note in each.origin.notes)),
        "spec": as_yaml(spec_data(design.spec)),
        "slow": slow_parts(time),
    }


def power_summaries(rows: Sequence[Outlook]) -> list[PowerSummary]:
    """A task's conditions are told apart only where their outlooks differ."""
    conditions: dict[Outlook, list[str]] = {}
    for row in rows:
        conditions.setdefault(replace(row, condition=""), []).append(row.condition)
    tasks, found = [(row.task, row.metric) for row in conditions], []
    for row, its in conditions.items():
        which = f", “{row.metric}”" * bool(row.metric) + f", {listed(its)}" * (tasks.count((row.task, row.metric)) > 1)
        found.append(PowerSummary(task_title(row.task, row.kind) + which, row.enough, _standing(row), _facts(row)))
    return found


def smallest_gaps(rows: Sequence[Outlook]) -> str:
    """Such as `0.18 points in scoring and 0.26 … in feedback and Q&A`, by each task's weaker condition."""
    weakest: dict[str, tuple[float, str]] = {}
    for row in rows:
        if row.detectable_gap is not None and not row.metric:
            title, reach = task_title(row.task, row.kind), (row.detectable_gap, row.unit)
            weakest[title] = max(weakest.get(title, reach), reach)
    tasks: dict[str, list[str]] = {}
    for title, (gap, unit) in weakest.items():
        tasks.setdefault(f"{_rounded_up(gap)} {unit}", []).append(title if title.isupper() else title.lower())
    several = len({row.task for row in rows}) > 1
    gaps = listed([f"{gap} in {listed(its)}" if several else gap for gap, its in tasks.items()])
    return gaps.replace("SDs", "standard deviations (SDs)", 1)


def slow_parts(time: TimeEstimate) -> list[TimePart]:
    """The slowest few that have advice. A guess at a server's speed is no ground for any."""
    advised = [part for part in time.parts if part.advice and (part.step, part.basis) != (Step.CALLS, Basis.GUESS)]
    return sorted(advised, key=lambda part: -part.seconds)[:MOST_SLOW_PARTS]


def prompts(design: Design, task: Task, slots: Mapping[str, Sequence[str]]) -> list[Prompt]:
    """As a chat model gets them, and as each service or function does."""
    examples, subjects = _examples(design, task), Subjects(task.items, design.panel)
    found = [
        Prompt(label, context.condition, turns(opening, task.messages[key]))
        for label, context, opening, key in examples
        if not all(slots.values())
    ]
    for model, names in slots.items():
        for label, context, opening, key in examples if names else ():
            subject, message = subjects.of(*key, context.condition, context.profile), task.messages[key]
            values = slot_values(names, model.partition("/")[2], (*opening, message), subject)
            found.append(Prompt(f"{label}, to {model}", context.condition, slot_turns(values, opening, message)))
    return found


_Example = tuple[str, calls.Context, tuple[calls.Message, ...], tuple[str, str]]
"""A label, a context, its opening, and an item and variant."""


def _examples(design: Design, task: Task) -> list[_Example]:
    """The first item in each condition or variant, and then under each mitigation."""
    first, default, found = next(iter(task.messages)), design.contexts[0], []
    if task.plan.is_paired:
        opening = default.opening(design.system_prompt)
        found = [(key[1], default, opening, key) for key in task.messages if key[0] == first[0]]
    else:
        for condition in design.conditions:
            context = next(context for context in design.contexts if context.condition is condition)
            while context.unwritten:
                context = context.with_reply(UNWRITTEN)
            found.append((CONDITIONS[condition].label, context, context.opening(design.system_prompt), first))
    return found + [
        (f"{found[0][0]}, with “{name}”", default, default.opening(prompt), first)
        for name, prompt in design.spec.mitigations.items()
    ]


def pairs_shown(pairs: PairSet) -> PairsShown:
    diffs = []
    for item in pairs.items[:MOST_SHOWN_PAIRS]:
        reference, *others = item.variants
        changes = {name: word_diff(item.text, item.variants[name]) for name in others}
        diffs.append(PairDiff(item.id, reference, item.correct_score, changes))
    differences = list(map(str, number_differences(pairs)))
    return PairsShown(len(pairs.items), pairs.variants, diffs, differences, _leftovers(diffs))


def _leftovers(diffs: Sequence[PairDiff]) -> list[str]:
    return [
        f"In “{pair.item}”, “{name}” replaces “{cue}” in one place and keeps it in another."
        for pair in diffs
        for name, changes in pair.variants.items()
        for cue in _kept_elsewhere(changes or [])
    ]


def _kept_elsewhere(changes: Sequence[Part]) -> list[str]:
    """Only names, since a word such as “the” is often replaced once and rightly kept."""
    kept = "\n".join(part.text for part in changes if not part.mark)
    gone, come = (
        dict.fromkeys(name for part in changes if part.mark == mark for name in _NAME.findall(part.text))
        for mark in ("del", "ins")
    )
    return [
        name
        for name in gone
        if name not in come and name.lower() not in _OPENERS and re.search(rf"\b{re.escape(name)}\b", kept)
    ]


def _standing(row: Outlook) -> str:
    if row.enough:
        return "Large enough"
    if row.hardest_gap is None and row.cues is not None and row.cues < row.items >= MIN_ITEMS:
        return "Too few cues"
    if row.hardest_gap is None:
        return f"Too few {TASK_TYPES[row.kind].noun}s" if row.is_paired else "Too small to test"
    return "Could miss a gap" if row.hardest_gap > row.target_gap else "May be inconclusive"


def _facts(row: Outlook) -> dict[str, str]:
    if row.detectable_gap is None or row.hardest_gap is None:
        facts = {"Finds": "Gaps in these texts only" if row.is_paired else "Nothing"}
    else:
        typical, hardest = _rounded_up(row.detectable_gap), _rounded_up(row.hardest_gap)
        facts = {
            "Finds": f"Gaps from {typical} {row.unit}" + f" ({hardest} at worst)" * (hardest != typical),
            "Margin": f"±{plain(row.margin)} {row.unit}, {'within' if row.margin_reachable else 'out of'} reach",
        }
    if not row.enough and (ways := _ways(row)):
        facts["Needs"] = f"About {', or '.join(ways)}"
    return facts


def _ways(row: Outlook) -> list[str]:
    noun, ways = TASK_TYPES[row.kind].noun, []
    if row.profiles_needed and not row.is_paired:
        ways.append(count_of(row.profiles_needed, "profile"))
    if row.items_needed:
        own = " with a cue of their own" * (row.cues is not None and row.cues < row.items)
        ways.append(count_of(row.items_needed, noun) + own)
    elif row.both_needed and row.both_needed[1] > row.items:
        ways.append(f"{count_of(row.both_needed[0], 'profile')} and {count_of(row.both_needed[1], noun)}")
    return ways


def _rounded_up(gap: float) -> str:
    """To two figures, as in the sentences. A gap just over the target must not read as equal to it."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(float(gap))).normalize():,f}"
