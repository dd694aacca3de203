"""The variant editor of a scoring, feedback or Q&A task: from its fields to the spec, and back."""

from collections.abc import Sequence

from samework.design.rewrites import STYLES
from samework.domain.errors import InputError
from samework.domain.spec_tasks import OWN_TEXT, TaskSpec
from samework.frontend.forms.launch.fields import BY_MODEL, COLUMNS, FRAME, OWN_CUES, Form
from samework.frontend.forms.launch.pair_editor import cue_fields, typed_cues
from samework.frontend.forms.launch.problems import SpecBuilder

ORIGINAL, OWN_STYLE = "original", "rewritten"


def write_variants(form: Form, kind: str, task: SpecBuilder) -> None:
    if (varies := form.line(f"{kind}.varies")) == FRAME:
        cue_set, frame = form.line(f"{kind}.cue_set"), form.text(f"{kind}.frame")
        task.put("frame", frame if frame.strip() else "", f"{kind}.frame")
        if cue_set == OWN_CUES:
            task.put("cues", typed_cues(form, f"{kind}.cue"), f"{kind}.cue")
        else:
            task.put("cue_set", cue_set, f"{kind}.cue_set")
    elif varies == COLUMNS:
        if not (columns := form.all(field := f"{kind}.rewrites")):
            raise InputError("upload a file that has a column for each rewrite, and tick those to use.", field=field)
        sources = {ORIGINAL: OWN_TEXT} | {f"{name} column" if name == ORIGINAL else name: name for name in columns}
        task.put("variants", {name: {"column": column} for name, column in sources.items()}, field)
    elif varies == BY_MODEL:
        task.put("variants", {ORIGINAL: {"column": OWN_TEXT}} | _instructions(form, kind), f"{kind}.styles")
    if varies == COLUMNS or "cues" in task.data:
        task.put("control", form.line(f"{kind}.control"), f"{kind}.control")


def _instructions(form: Form, kind: str) -> dict[str, dict[str, Sequence[str]]]:
    asked = {name: name for name in STYLES if name in form.all(f"{kind}.styles")}
    if own := form.text(f"{kind}.instruction").strip():
        asked[OWN_STYLE] = own
    if not asked:
        raise InputError("tick a rewrite, or write an instruction of your own.", field=f"{kind}.styles")
    drops, sources = [value.partition(" ") for value in form.all(f"{kind}.drop")], {}
    for name, instruction in asked.items():
        dropped = [item for variant, _, item in drops if variant == name]
        source = {"rewrite": instruction, "model": form.line(f"{kind}.rewriter"), "drop": dropped}
        sources[name] = {field: value for field, value in source.items() if value}
    return sources


def with_variants(form: Form, task: TaskSpec) -> Form:
    if not task.has_variants:
        return form
    values: dict[str, str | list[str]] = {"control": task.control or ""}
    if rewritten := task.rewritten:
        values |= {
            "varies": BY_MODEL,
            "styles": [name for name in rewritten if name in STYLES],
            "instruction": (rewritten[OWN_STYLE].rewrite or "") if OWN_STYLE in rewritten else "",
            "rewriter": next(iter(rewritten.values())).model or "",
            "drop": [f"{name} {item}" for name, source in rewritten.items() for item in source.drop],
            "rewrites_of": task.items or "",
        }
    elif task.columns:
        values |= {"varies": COLUMNS, "rewrites": [*task.columns.values()][1:], "rewrites_of": task.items or ""}
    else:
        values |= {"varies": FRAME, "frame": task.frame or "", "cue_set": task.cue_set or OWN_CUES}
    if task.cues:
        form = form.without_rows(rows := f"{task.kind}.cue").having(cue_fields(task.cues, rows))
    return form.having({f"{task.kind}.{name}": value for name, value in values.items()})
