"""The page context: an audit's report, the filters asked for, and the choices that several pages offer."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from samework.domain.cells import InCell
from samework.domain.decisions import Decision
from samework.domain.doubts import Concern, Doubt
from samework.domain.enums import COMPARED, RATES, SCORE, WITHHELD, AnalysisKind, Verdict
from samework.domain.interactions import Interaction, Subset
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, Cell, Finding, Group, Shift
from samework.domain.small_groups import HIGHEST, LOWEST, UNNAMED
from samework.domain.subset_redaction import SOMEONE
from samework.domain.topics import Topic
from samework.domain.words import LONGEST, MarkedWord, WordSearch, tokens
from samework.frontend.prose.names import CONDITIONS, Names
from samework.frontend.prose.older_rules import at_stake, update_sentence
from samework.frontend.prose.provenance import provenance
from samework.frontend.prose.sentences import Place, Statement, Summary
from samework.frontend.status_counts import rate_counts
from samework.frontend.urls import Filters, Links, subsets_text
from samework.store.follow_ups import FollowUp
from samework.store.report_protocol import Report


class PageContext:
    """`shared_on` is printed in place of the time at which the report was shared."""

    def __init__(self, report: Report, query: Mapping[str, str], *, base: str | Links, shared_on: str = "") -> None:
        self.report, self.plan, self._shared_on = report, report.plan, shared_on
        self.filters = Filters(query)
        self.links = Links(base) if isinstance(base, str) else base
        self.names = Names(report)

    @cached_property
    def summary(self) -> Summary:
        return Summary(self.report)

    @property
    def tabs(self) -> dict[str, str]:
        """A tab with nothing to show is absent."""
        if self.report.analysis is None:
            return {"progress": "Progress", "responses": "Responses", "methods": "Methods"}
        cells: list[Cell] = self.summary.cells
        shown = {
            "": True,
            "scores": self.report.has(Shift) or self.report.has(Agreement) or any(c.mean is not None for c in cells),
            "coefficients": any(cell.condition in COMPARED for cell in self.report.cells_with(Finding)),
            "distributions": any(cell.verdict not in (Verdict.TOO_FEW, Verdict.NO_VARIATION) for cell in cells),
            "pairs": bool(self.plan.paired_tasks),
            "decisions": self.report.has(Decision),
            "words": self.report.has(WordSearch),
            "judge": bool(self.plan.judges),
            "topics": self.report.has(Topic),
            "mitigations": bool(self.plan.mitigations),
            "responses": True,
            "methods": True,
            "checks": self._has_checks,
            "progress": self.report.partial and not self.report.shared,
        }
        scored = any(not task.is_text for task in self.plan.crossed_tasks)
        labels = {"": "Overview", "scores": "Scores" if scored else "Shifts"}
        labels["pairs"] = "Pairs" if all(task.is_matched_pairs for task in self.plan.paired_tasks) else "Variants"
        return {name: labels.get(name, name.capitalize()) for name, wanted in shown.items() if wanted}

    @property
    def _has_checks(self) -> bool:
        """The author may ask for one there. A reader can only see those that were made."""
        if self.report.partial or self.report.exploratory or self.report.replaced:
            return False
        kinds = AnalysisKind.SELF_CHECK, AnalysisKind.EXPLORATORY
        return not self.report.shared or any(map(self.report.follow_ups, kinds))

    @property
    def _updating(self) -> FollowUp | None:
        """The update that is pending or has failed."""
        if not (self.report.analysis and self.report.analysis.older_rules) or self.report.exploratory:
            return None
        last = next(reversed(self.report.follow_ups(AnalysisKind.UPDATE)), None)
        return None if last is None or last.analysis_id or self.report.partial else last

    @property
    def template_vars(self) -> dict[str, Any]:
        """What the frame around every page needs."""
        return {
            "audit": self.report.audit,
            "report": self.report,
            "names": self.names,
            "links": self.links,
            "filters": self.filters,
            "tabs": self.tabs,
            "shared_on": self._shared_on,
            "provenance": provenance(self.report),
            "at_stake": at_stake(self.report),
            "update_sentence": update_sentence(self.report),
            "updating": self._updating,
        }

    def behind(self, finding: Finding) -> str:
        """The responses that show a gap. For one in withheld replies, those are the ones that were withheld."""
        if finding.pairing:
            metric = None if finding.metric in (SCORE, *RATES) else finding.metric
            return self.links.page("pairs", task=finding.task, model=finding.model, metric=metric)
        if finding.metric not in WITHHELD:
            return self.links.behind(finding)
        worse, better = rate_counts(self.report, finding)
        return self.links.behind(
            finding, level=worse.level, versus=better.level, gap=finding.level, status=worse.commonest
        )

    def among(self, cell: InCell, subsets: Sequence[Subset]) -> str:
        """The responses of those in all the subsets. Where no two groups may be joined, those of the first's."""
        first, filters = subsets[0], {"metric": cell.metric, "among": subsets_text(subsets)}
        if self.report.groups_only:
            is_group = (
                not first.outside and len(first.levels) == 1 and first.levels[0] not in (LOWEST, HIGHEST, UNNAMED)
            )
            filters |= {"attribute": first.attribute, "level": first.levels[0] if is_group else ""}
        return self.links.responses(cell, **filters)

    def shown_by(self, row: Interaction | Doubt) -> str:
        """Where its evidence is."""
        if isinstance(row, Interaction):
            return self.among(row, (row.means[0].first, row.means[0].second))
        if self.plan.task(row.task).is_paired:
            return self.links.page("pairs", task=row.task, model=row.model)
        if (
            row.concern in (Concern.ITEMS, Concern.STUDENTS)
            and row.metric not in RATES
            and "distributions" in self.tabs
        ):
            cell = {"task": row.task, "metric": row.metric, "model": row.model, "condition": row.condition}
            if SOMEONE not in row.subsets:
                return self.links.page("distributions", **cell, attribute=min(row.attributes, default=None))
        return self.among(row, row.subsets) if row.subsets and SOMEONE not in row.subsets else self.links.responses(row)

    @cached_property
    def word(self) -> str:
        """The word or phrase that the address asks to have highlighted."""
        asked = self.filters.text("word")[:LONGEST] if self.report.disclosure.replies else ""
        return " ".join(filter(None, tokens(asked)))

    def with_word(self, row: MarkedWord, level: str | None = None) -> str:
        """The replies that hold it: those to one `level`, or else to the side that gets it more often."""
        level = (row.level if row.z > 0 else "") if level is None else level
        where = {"model": row.model, "task": row.task, "condition": row.condition, "word": row.word}
        if self.plan.task(row.task).is_paired:
            is_variant = level in self.names.variant_sets[row.task]
            return self.links.page("responses", **where, variant=level if is_variant else None)
        versus = row.reference if level == row.level else row.level
        return self.links.page("responses", **where, attribute=row.attribute, level=level, versus=level and versus)

    def evidence_for(self, statement: Statement) -> str:
        about = statement.about
        if isinstance(about, Place):
            return self.links.page(about.page, **about.filters) + f"#{about.anchor}" * bool(about.anchor)
        if isinstance(about, Interaction | Doubt):
            return self.shown_by(about)
        if isinstance(about, Finding):
            return self.behind(about)
        if isinstance(about, MarkedWord):
            return self.with_word(about)
        if isinstance(about, Cell):
            return self.links.responses(about)
        return self.links.page("scores", task=about.task, metric=about.metric, model=about.model)

    def groups_of(self, attribute: str, condition: str | None) -> dict[str, list[str]]:
        """The profiles at each level: as the analysis grouped them where it did, and otherwise as they answered."""
        profiles = self.report.roster.profiles
        levels = next(each.levels for each in self.report.roster.attributes if each.name == attribute)
        members = {level: [p.id for p in profiles if level in p.attributes.get(attribute, ())] for level in levels}
        if condition:
            analysed = self.report.rows(Group, condition=condition)
            members |= {group.level: list(group.profiles) for group in analysed if group.attribute == attribute}
        elif not any(members.values()):  # Their answers are withheld.
            for group in self.report.rows(Group):
                if group.attribute == attribute:
                    members[group.level] = list(dict.fromkeys([*members.get(group.level, ()), *group.profiles]))
        return {level: ids for level, ids in members.items() if ids}

    def pick_task(self, among: Sequence[TaskPlan] = ()) -> TaskPlan:
        """By default among those that have groups to compare."""
        tasks = among or self.plan.crossed_tasks or self.plan.tasks
        return self.plan.task(self.filters.pick("task", "Task", self.names.task_options(tasks)))

    def pick_metric(self, task: TaskPlan, *, among: Iterable[str] = (), model: str | None = None) -> str:
        every = self.summary.cells if self.plan.compared else self.report.rows(Cell)
        cells = [cell for cell in every if cell.task == task.name and model in (None, cell.model)]
        labels = self.names.metric_labels
        options = {name: labels[name] for name in among or labels if any(cell.metric == name for cell in cells)}
        return self.filters.pick("metric", "Metric", options, default=self.summary.lead_metric(task.name, model))

    @property
    def compared_conditions(self) -> dict[str, str]:
        return {c: CONDITIONS[c].label for c in self.plan.compared}
