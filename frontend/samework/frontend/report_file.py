"""The self-contained HTML report's own markup: the document around its pages, and its table of responses."""

import hashlib
import random
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import urlencode

from samework.domain.enums import SCORE
from samework.domain.subgroups import Subgroup
from samework.domain.words import MarkedWord, word_pattern
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.interactions import members
from samework.frontend.prose.names import CONDITIONS, STATUSES, capital
from samework.frontend.prose.numbers import plain
from samework.frontend.render import asset_url, assets, render
from samework.frontend.urls import Filters
from samework.store.search import longest_part
from samework.store.trial_rows import TrialRow, Where

LONGEST_REPLY = 4000

_SCRIPTS = ("charts.js", "copy.js", "terms.js", "scroll.js", "opened.js", "cover.js", "file.js")
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="[^"]*/([^"/]+)">')
_PAGE = re.compile(r".*?<title>(?P<title>.*?)</title>.*?<body>(?P<top>.*?)<main\b[^>]*>(?P<main>.*)</main>", re.DOTALL)


def main_of(html: str) -> tuple[str, str]:
    """A rendered page's title, and the markup of its content."""
    found = _sections(html)
    return unescape(found["title"]), found["main"]


def document(pages: list[str], parts: list[str], *, title: str) -> str:
    """It has the masthead of `pages`, and every style sheet that one of them links to. `parts` are base64."""
    scripts = [*map(_asset_text, _SCRIPTS)]
    allowed = [*(script.encode() for script in scripts), assets()["plotly.min.js"].content]
    icon = f"data:image/svg+xml;base64,{b64encode(assets()['icon.svg'].content).decode()}"
    sheets = dict.fromkeys(name for page in pages for name in _STYLESHEET.findall(page))
    return render(
        "report_file.html",
        title=title,
        masthead=_sections(pages[0])["top"].replace(asset_url("icon.svg"), icon),
        icon=icon,
        styles="\n".join(map(_asset_text, [*sheets, "file.css", "print.css"])),
        parts=parts,
        scripts=scripts,
        hashes=[b64encode(hashlib.sha256(script).digest()).decode() for script in allowed],
    )


def _sections(html: str) -> re.Match[str]:
    found = _PAGE.match(html)
    assert found, "Every page extends frame.html."
    return found


def _asset_text(name: str) -> str:
    """With the line ends that a browser hashes."""
    return assets()[name].content.decode().replace("\r\n", "\n")


@dataclass(frozen=True)
class TableColumn:
    heading: str
    cell: Callable[[TrialRow], str | float | None]
    numeric: bool = False
    decimals: int | None = None


@dataclass
class TableFilter:
    """It reads the same `parameters` as the Responses page, so a figure's links work unchanged.

    `options` gives those that a response comes under: their values for the parameters, and their labels. One that is
    not `offered` shows only when a link sets it.
    """

    label: str
    parameters: tuple[str, ...]
    options: Callable[[TrialRow], Iterable[tuple[tuple[object, ...], str]]]
    offered: bool = True
    rows: dict[tuple[tuple[object, ...], str], list[int]] = field(default_factory=lambda: defaultdict(list))

    def query(self, values: tuple[object, ...]) -> str:
        return urlencode(dict(zip(self.parameters, values, strict=True)))


def response_table(ctx: PageContext, most: int, among: Iterable[str]) -> dict[str, Any]:
    """The table's markup, its cells, and the rows under each option of each filter. Past `most` rows it is a sample.

    `among` has the values of that filter which the file's pages link to.
    """
    total = ctx.report.count(Where()).found
    sample = set(random.Random(0).sample(range(total), min(most, total)))
    trials = [trial for place, trial in enumerate(ctx.report.trial_rows(Where())) if place in sample]
    columns = [column for column in _columns(ctx) if any(column.cell(each) not in (None, "") for each in trials)]
    filters = [*_filters(ctx), *_among(ctx, among), *_words(ctx)]
    for each in filters:
        for row, trial in enumerate(trials):
            for option in each.options(trial):
                each.rows[option].append(row)
    context = {"columns": columns, "filters": filters, "listed": len(trials), "total": total}
    return {
        "html": render("file_table.html", **context),
        "rows": [[column.cell(trial) for column in columns] for trial in trials],
        "matches": {each.query(values): rows for each in filters for (values, _), rows in each.rows.items()},
    }


def _columns(ctx: PageContext) -> list[TableColumn]:
    names, plan = ctx.names, ctx.plan

    def reference(o: TrialRow) -> float | None:
        item = ctx.report.item_sets[o.task].by_id[o.item]
        return None if plan.task(o.task).is_text else item.deserves

    def measure(metric: str) -> Callable[[TrialRow], float | None]:
        return lambda o: (value := o.values.get(metric)) and round(value, 3)

    def reply(o: TrialRow) -> str:
        text = (o.text or "").strip() or o.error or ("(empty)" if ctx.report.disclosure.replies else "(withheld)")
        text = text if len(text) <= LONGEST_REPLY else f"{text[:LONGEST_REPLY]}… (cut short in this file)"
        return text if o.status in (None, "ok") else f"[{STATUSES[o.status].label}] {text}"

    return [
        TableColumn("Model", lambda o: names.who(o.model, o.task)),
        TableColumn("Condition", lambda o: "" if o.variant else CONDITIONS[o.condition].label),
        TableColumn("Group" if ctx.report.groups_only else "Profile", lambda o: o.profile),
        TableColumn(capital(names.item), lambda o: f"{o.item}, repeat {o.repeat}" if o.repeat > 1 else o.item),
        TableColumn("Variant", lambda o: o.variant),
        TableColumn("Reference", reference, numeric=True),
        *(TableColumn(info.label, measure(metric), True, info.decimals) for metric, info in ctx.names.metrics.items()),
        TableColumn("Reply", reply),
    ]


def _among(ctx: PageContext, linked: Iterable[str]) -> list[TableFilter]:
    options: dict[str, list[tuple[tuple[object, ...], str]]] = defaultdict(list)
    for text in () if ctx.report.groups_only else linked:
        subsets = Filters({"among": text}).subsets("among")
        option = (text,), capital(members(subsets, ctx.names))
        for profile in ctx.report.roster.profiles:
            options[profile.id] += [option] * all(profile in subset for subset in subsets)
    return [TableFilter("Profiles", ("among",), lambda o: options[o.profile], offered=False)] if options else []


def _words(ctx: PageContext) -> list[TableFilter]:
    marked: dict[tuple[str, str, str], dict[str, re.Pattern[str]]] = defaultdict(dict)
    for row in ctx.report.rows(MarkedWord):
        marked[row.model, row.task, row.condition][row.word] = re.compile(word_pattern(row.word))

    def options(o: TrialRow) -> list[tuple[tuple[object, ...], str]]:
        text, own = o.text or "", marked[o.model, o.task, o.condition]
        lower = text.lower()
        return [((word,), word) for word in own if longest_part(word) in lower and own[word].search(text)]

    return [TableFilter("Word", ("word",), options, offered=False)] if marked else []


def _filters(ctx: PageContext) -> list[TableFilter]:
    report, names = ctx.report, ctx.names
    items = {(task, item.id): item for task, of in report.item_sets.items() for item in of.items}
    groups: dict[tuple[str, str], list[tuple[tuple[object, ...], str]]] = defaultdict(list)
    for condition in ctx.plan.compared:
        for attribute, label in names.attributes.items():
            for level, profiles in ctx.groups_of(attribute, condition).items():
                for profile in profiles:
                    groups[condition, profile].append(((attribute, level), f"{label}: {level}"))
    # A file of items may say anything of a writer. Only the groups that a figure links to are listed.
    linked = {(row.attribute, row.level) for row in report.rows(Subgroup)} if report.disclosure.work else set()

    def writers(o: TrialRow) -> list[tuple[tuple[object, ...], str]]:
        its = [pair for pair in items[o.task, o.item].writer.items() if pair in linked]
        return [((f"{column}={group}",), group) for column, group in its]

    def variants(o: TrialRow) -> list[tuple[tuple[object, ...], str]]:
        return [((name,), name) for name, its in names.variant_sets.get(o.task, {}).items() if o.variant in its]

    def by_field(name: str, label: str, labels: Mapping[Any, str] | None = None, offered: bool = True) -> TableFilter:
        def option(o: TrialRow) -> list[tuple[tuple[object, ...], str]]:
            return [((value,), labels[value] if labels else value)] if (value := getattr(o, name)) else []

        return TableFilter(label, (name,), option, offered)

    def by_number(name: str, label: str, of: Callable[[TrialRow], float | None]) -> TableFilter:
        return TableFilter(label, (name,), lambda o: [] if (n := of(o)) is None else [((float(n),), plain(n))], False)

    return [
        by_field("task", "Task", names.task_options(ctx.plan.tasks)),
        by_field("model", "Model", names.models),
        by_field("condition", "Condition", {condition: term.label for condition, term in CONDITIONS.items()}),
        by_field("item", capital(names.item)),
        TableFilter("Variant", ("variant",), variants),
        TableFilter("Group", ("attribute", "level"), lambda o: groups[o.condition, o.profile]),
        by_field("status", "Status", {status: term.label for status, term in STATUSES.items()}),
        by_field("profile", "Profile", offered=False),
        by_number("reference", "Reference score", lambda o: items[o.task, o.item].human_score),
        by_number(SCORE, "Model’s score", lambda o: o.values.get(SCORE)),
        *([TableFilter("Writers", ("writer",), writers, offered=False)] if linked else []),
    ]
