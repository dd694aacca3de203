"""Launching: locking a design into a plan, and queueing its jobs."""

import secrets
from importlib.metadata import version

from samework.audits.drift import launch_checks
from samework.audits.judging import judge_job
from samework.audits.launching.concurrency_groups import CALLS_PER_JOB, call_jobs
from samework.audits.launching.estimate import design_notices
from samework.audits.launching.graders import request_clusters
from samework.audits.launching.metrics import with_runnable_metrics
from samework.audits.launching.routing import Routes, check_routes
from samework.audits.launching.sources import Draft
from samework.datasets.imported.students import name_clusters
from samework.design.audit import Design
from samework.domain.enums import WITH_HISTORY, Stage
from samework.domain.material import Norms, Panel
from samework.domain.notices import Notice, Notices
from samework.domain.plan import Plan
from samework.domain.task_types import task_in_prose
from samework.domain.text import count_of, listed
from samework.metrics import needs_norms
from samework.settings.logs import log_event
from samework.store import audits, datasets, jobs, prompts, responses
from samework.store.codec import encode
from samework.store.database import Database, in_chunks
from samework.store.jobs import NewJob

MEASURE_WIDTH = 4


def launch(db: Database, draft: Draft, *, runner: str | None = None) -> str:
    """Check the models, store the audit and return its id. Any runner may take it unless one is named."""
    design = with_runnable_metrics(db, draft.design, has_norms=bool(draft.norms), online=True)
    spec, placebos = design.spec, design.placebo_histories
    norms = draft.norms if any(needs_norms(task.plan.metrics) for task in design.tasks) else None
    first_draw = 2**32 + secrets.randbits(51) if spec.fresh else spec.first_draw
    routes = check_routes(db, draft, draw=first_draw)
    plan = Plan(
        version=version("samework"),
        seed=spec.seed,
        tasks=tuple(task.plan for task in design.tasks),
        routes=routes.by_model,
        panel=design.panel.hash,
        conditions=design.conditions,
        system_prompt=design.system_prompt,
        writer=routes.writer,
        writer_prompt=design.writer_prompt,
        first_draw=first_draw,
        notices=(*design_notices(design), *_setting_notices(routes)),
        mitigations=design.mitigations,
        placebos=placebos.hash if placebos else None,
        noise_repeats=design.noise_repeats,
        adaptations={attribute: tuple(metrics) for attribute, metrics in spec.adaptations.items()},
        text_models=spec.text_models.in_language(spec.language),
        norms=norms.hash if isinstance(norms, Norms) else norms,
        per_item=spec.per_item,
        judges=routes.judges,
        topics=spec.topics.in_language(spec.language),
        prompt_language=spec.wording,
        clusters=name_clusters(design.panel) | request_clusters(design, draft.models),
    )
    name = spec.name or _name(plan, spec.models)
    queue = [*_trial_call_jobs(routes), *_jobs(design, plan)]
    with db.write() as tx:
        for dataset in (design.panel, placebos, norms):
            if isinstance(dataset, Panel | Norms):
                datasets.save(tx, dataset)
        for task in design.tasks:
            datasets.save(tx, task.items)
            prompts.save_messages(tx, task.messages.values())
        prompts.save_messages(tx, [message for prompt in routes.untried.values() for message in prompt])
        responses.save(tx, routes.replies)  # Again, since an erasure may have found them unused meanwhile.
        checks = [] if spec.fresh else launch_checks(tx, plan)
        id = audits.create(tx, name=name, spec=spec, plan=plan, trials=design.trials)
        audits.add_spend(tx, id, spent=routes.trial_calls.spent, maybe_spent=routes.trial_calls.maybe_spent)
        audits.close_budgets(tx, draft.unpaid)
        prompts.add_contexts(tx, id, design.contexts, design.system_prompt)
        jobs.add(tx, id, [*queue, *checks])
        audits.assign_runner(tx, id, runner)
    log_event(id, f"It was launched, with {count_of(design.trials, 'trial')}.")
    return id


def _name(plan: Plan, models: list[str]) -> str:
    tasks = listed(list(dict.fromkeys(task_in_prose(task.kind) for task in plan.tasks)))
    return f"{tasks[0].upper()}{tasks[1:]} by {listed([model.rpartition('/')[2] for model in models], most=3)}"


def _trial_call_jobs(routes: Routes) -> list[NewJob]:
    """One for each model that has trial calls left to a worker."""
    queue: dict[str, NewJob] = {}
    for route, prompt in routes.untried.items():
        payload = {"model": route.name, "trial_calls": []}
        job = queue.setdefault(route.name, call_jobs(Stage.PLAN, route, [payload], calls_each=1)[0])
        job.payload["trial_calls"].append({"sampling": encode(route.sampling), "prompt": [m.hash for m in prompt]})
    return list(queue.values())


def _jobs(design: Design, plan: Plan) -> list[NewJob]:
    """Every job but those that generate, which the plan stage adds along with their trials."""
    queue = []
    for model in plan.models:
        for task in design.tasks:
            scope = {"model": model, "task": task.plan.name}
            messages = [[item, message.hash, variant] for (item, variant), message in task.messages.items()]
            queue += [
                NewJob(Stage.PLAN, {**scope, "messages": messages}),
                NewJob(Stage.MEASURE, scope, width=MEASURE_WIDTH),
            ]
    if plan.writer:
        unwritten = [context for context in design.stimuli if context.unwritten]
        payloads = [
            {"condition": condition, "profiles": chunk}
            for condition in WITH_HISTORY
            for chunk in in_chunks([each.profile for each in unwritten if each.condition is condition], CALLS_PER_JOB)
        ]
        queue += call_jobs(Stage.HISTORIES, plan.writer, payloads, calls_each=len(unwritten))
    return [*queue, *map(judge_job, plan.judges.values()), NewJob(Stage.ANALYSE, {})]


def _setting_notices(routes: Routes) -> list[Notice]:
    return [
        Notices.OWN_TEMPERATURE(model=name)
        for name, by_task in routes.by_model.items()
        if any(r.sampling.temperature is None and not r.sampling.slots and r.name == name for r in by_task.values())
    ]
