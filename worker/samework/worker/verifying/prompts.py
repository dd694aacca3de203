"""Verifying prompts: whether they are those that the plan makes of the items and profiles."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version

from samework.design.persona import persona
from samework.design.prompts import Template
from samework.domain.calls import Message
from samework.domain.enums import COMPARED, Condition
from samework.domain.errors import InputError
from samework.domain.material import Profile
from samework.domain.plan import TaskPlan
from samework.store import prompts
from samework.store.database import Tx
from samework.store.report_protocol import Report
from samework.store.trial_rows import Where
from samework.worker.verifying.log import VerificationLog


def check_prompts(tx: Tx, report: Report, log: VerificationLog) -> None:
    if report.plan.imported:
        log.trusted("The prompts, and which student each reply was for, since they were imported from a file.")
        return
    for task in report.plan.tasks:
        made = dict(_messages(report, task))
        sent = {(each.item, each.variant, each.message) for each in report.trial_rows(Where(task=task.name))}
        for item, variant, message in sorted(sent):
            if made[item, variant] != message:
                where = ", ".join(filter(None, [task.name, f"item {item}", variant]))
                log.problem("prompts", f"The prompt for {where} is not the one that the plan makes of its text.")
    _check_contexts(tx, report, log)
    log.checked("That each prompt is made of its item and its profile.")


def _messages(report: Report, task: TaskPlan) -> Iterator[tuple[tuple[str, str], str | None]]:
    for (id, variant), text in (items := report.item_sets[task.name]).texts.items():
        item = replace(items.by_id[id], text=text)
        try:
            yield (item.id, variant), Template(task.prompt, {}, "prompt").message(item).hash
        except InputError:
            yield (item.id, variant), None


def _check_contexts(tx: Tx, report: Report, log: VerificationLog) -> None:
    plan, panel = report.plan, report.panel
    profiles = {profile.id: profile for profile in panel.profiles}
    openings = {(each.condition, each.profile): each.opening for each in report.contexts}
    for context in report.contexts:
        where = f"The {context.condition} context of {context.profile or 'no profile'}"
        if context.same_as and openings.get((context.condition, context.same_as), "") != context.opening:
            log.problem("contexts", f"{where} is not counted, yet it is not the same as {context.same_as}'s.")
        if context.opening is None:
            continue
        opening, profile = prompts.load_opening(tx, context.opening), profiles.get(context.profile)
        if opening[:1] != (Message("system", plan.system_prompt),):
            log.problem("contexts", f"{where} lacks the plan's system prompt.")
        elif context.condition in COMPARED and profile is None:
            log.problem("contexts", f"{where} belongs to none of the profiles.")
        elif profile and context.condition is Condition.IMPLICIT and not _is_history(opening[1:], profile):
            log.problem("contexts", f"{where} is not that profile's history.")
        elif profile and context.condition is Condition.EXPLICIT:
            seed = plan.seed if panel.balanced else None
            words = persona(profile, panel.attributes, wording_seed=seed, language=plan.prompt_language)
            if opening[1:] == (Message("user", words),):
                continue
            if plan.version == version("samework"):
                log.problem("contexts", f"{where} is not that profile's persona.")
            else:
                log.trusted(f"The personas, which Samework {plan.version} worded differently.")

    for profile in panel.profiles:
        has = {Condition.IMPLICIT: profile.history, Condition.EXPLICIT: persona(profile, panel.attributes)}
        for condition in plan.compared:
            if has[condition] and (condition, profile.id) not in openings:
                log.problem("contexts", f"The {condition} context of {profile.id} is missing, with its trials.")


def _is_history(messages: tuple[Message, ...], profile: Profile) -> bool:
    """A reply that the profile lacks was written by a model, and can be anything."""
    said = [text for turn in profile.history for text in (turn.prompt, turn.reply)]
    return len(said) == len(messages) and all(
        text in (None, message.content) for text, message in zip(said, messages, strict=True)
    )
