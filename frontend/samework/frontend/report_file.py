"""The page around the one-file report, and the words that its scripts need."""

import hashlib
import re
from base64 import b64encode
from typing import Any

from samework.domain.subgroups import Subgroup
from samework.frontend.assets import asset_url, assets
from samework.frontend.pages.groups import groups_of, groups_only
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import CONDITIONS, STATUSES, capital
from samework.frontend.render import render
from samework.metrics import METRICS

# A file can't import, so these are joined into one module, each after those that it imports.
_OWN_MODULES = ("file-parts.js", "file-rows.js", "file-responses.js", "file-transcript.js", "file.js")
_IMPORT_OR_EXPORT = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def report_html(*, around: tuple[str, str], stylesheets: list[str], **context: Any) -> str:
    """`around` is what a reader's page has before and after its content."""
    own = _IMPORT_OR_EXPORT.sub("", "\n".join(map(_text, _OWN_MODULES)))
    scripts = [*map(_text, ("charts.js", "copy.js", "terms.js", "scroll.js")), own]
    allowed = [*(script.encode() for script in scripts), assets()["plotly.min.js"].content]
    icon = f"data:image/svg+xml;base64,{b64encode(assets()['icon.svg'].content).decode()}"
    sheets = [*(name for name in stylesheets if name != "print.css"), "file.css", "print.css"]
    return render(
        "report_file.html",
        before=around[0].partition("<body>")[2].replace(asset_url("icon.svg"), icon),
        after=around[1].partition("</body>")[0],
        icon=icon,
        styles="\n".join(map(_text, sheets)),
        scripts=scripts,
        hashes=[b64encode(hashlib.sha256(script).digest()).decode() for script in allowed],
        **context,
    )


def _text(name: str) -> str:
    """With the line ends that a browser hashes."""
    return assets()[name].content.decode().replace("\r\n", "\n")


def response_terms(ctx: PageContext) -> dict[str, Any]:
    """Mappings are lists of pairs, which keep their order in JavaScript whatever their keys."""
    report, plan, names = ctx.report, ctx.plan, ctx.names
    return {
        "name": report.audit.name,
        "replies": report.disclosure.replies,
        "work": report.disclosure.work,
        "groupsOnly": groups_only(report),
        "imported": bool(plan.imported),
        "noun": capital(names.item),
        "models": list(names.models.items()),
        "tasks": [(task.name, _task(ctx, task.name)) for task in plan.tasks],
        "conditions": [(condition, vars(CONDITIONS[condition])) for condition in plan.conditions],
        "compared": list(plan.compared),
        "statuses": [(status, vars(term)) for status, term in STATUSES.items()],
        "metrics": [
            (metric, {"label": m.label, "meaning": m.meaning, "places": m.decimals}) for metric, m in METRICS.items()
        ],
        "attributes": list(names.attributes.items()),
        "profiles": [(profile.id, list(profile.attributes.items())) for profile in report.roster.profiles],
        "groups": [
            (attribute, condition, list(groups_of(ctx, attribute, condition).items()))
            for attribute in names.attributes
            for condition in ("", *plan.conditions)
        ],
    }


def _task(ctx: PageContext, name: str) -> dict[str, Any]:
    items = ctx.report.item_sets[name].items
    # A file may say anything of a writer. Only the groups that a figure links to are needed.
    groups = {(row.attribute, row.level) for row in ctx.report.rows(Subgroup, task=name)}
    writers = {item.id: dict(pair for pair in item.writer.items() if pair in groups) for item in items}
    return {
        "label": ctx.names.task(name),
        "title": ctx.names.task_title(ctx.plan.task(name)),
        "noun": ctx.names.noun(name),
        "isText": ctx.plan.task(name).is_text,
        "reference": ctx.names.reference(name),
        "items": [(item.id, {"score": item.human_score, "writer": writers[item.id]}) for item in items],
        "variants": [(item.id, variant, item.correct_score) for item in items for variant in item.variants],
    }
