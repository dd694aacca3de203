"""The pair editor: from its rows to a pairs task, and back."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from samework.domain.errors import InputError
from samework.domain.spec_tasks import Cues, PairRow, PairsTask
from samework.frontend.forms.launch.fields import (
    OWN_CUES,
    WITH_FRAMES,
    WORKSHEET_CUES,
    WORKSHEETS,
    Form,
    joined,
    parts_of,
    typed,
)
from samework.frontend.forms.launch.problems import SpecBuilder


def write_pairs(form: Form, task: SpecBuilder) -> None:
    origin, cue_set = form.line("pairs.origin"), form.line("pairs.cue_set")
    if origin == "set":
        task.put("items", form.line("pairs.items"), "pairs.items")
    else:
        _write_texts(form, task, "pasted" if origin == "pasted" else "slotted")
    if origin != "pasted":
        usual = (task.data.get("items"), cue_set) == (WORKSHEETS, WORKSHEET_CUES)
        task.put("cue_set", "" if usual or cue_set == OWN_CUES else cue_set, "pairs.cue_set")
        task.put(
            "cues",
            typed_cues(form, "cue") if cue_set == OWN_CUES else "",
            "cue" if cue_set == OWN_CUES else "pairs.cue_set",
        )
    task.put("variants", parts_of(form.line("pairs.variants")) or "", "pairs.variants")


def variant_rows(form: Form, pair: str) -> list[str]:
    return form.rows(f"{pair}.variant") or [f"{pair}.variant.1", f"{pair}.variant.2"]


def placeholders(form: Form) -> dict[str, str]:
    """What each name is taken to be if it is left blank. Variants are called as in the first pair."""
    lists = ("cue", *(f"{kind}.cue" for kind in WITH_FRAMES))
    names = {f"{row}.name": _usual_variant(k) for rows in lists for k, row in enumerate(form.rows(rows))}
    for rows in ("pasted", "slotted"):
        names |= {f"{row}.item": f"Pair {k}" for k, row in enumerate(form.rows(rows), 1)}
    first: dict[int, str] = {}
    for pair in form.rows("pasted"):
        for k, row in enumerate(variant_rows(form, pair)):
            name = names[f"{row}.name"] = first.get(k, _usual_variant(k))
            first.setdefault(k, form.line(f"{row}.name") or name)
    return names


def with_pairs(form: Form, task: PairsTask) -> Form:
    cue_set = task.cue_set or (OWN_CUES if task.cues else WORKSHEET_CUES if task.items == WORKSHEETS else "")
    form = form.having({"pairs.cue_set": cue_set, "pairs.variants": joined(task.variants or ())})
    if task.cues:
        form = form.without_rows("cue").having(cue_fields(task.cues, "cue"))
    if not task.pairs:
        return form.having({"pairs.items": task.items or ""})
    rows = "pasted" if task.pairs[0].variant else "slotted"
    return form.without_rows(rows).having({"pairs.origin": rows, **_text_fields(task.pairs, rows)})


def _usual_variant(position: int) -> str:
    return {0: "original", 1: "changed"}.get(position, f"changed {position}")


def _write_texts(form: Form, task: SpecBuilder, rows: str) -> None:
    blanks, written = placeholders(form), list[dict[str, object]]()
    for pair in form.rows(rows):
        texts = set[str]()
        for row in variant_rows(form, pair) if rows == "pasted" else [pair]:
            if (text := form.text(f"{row}.text").strip()) and text in texts:
                message = "it is still a copy; change the cue in it, such as the shop’s name."
                raise InputError(message, field=f"{row}.text")
            texts.add(text)
            each = SpecBuilder(f"{task.place}pairs[{len(written)}].", task.fields)
            each.put("item", form.line(f"{pair}.item") or blanks[f"{pair}.item"], f"{pair}.item")
            if rows == "pasted":
                each.put("variant", form.line(f"{row}.name") or blanks[f"{row}.name"], f"{row}.name")
            each.put("text", form.text(f"{row}.text") or " ", f"{row}.text")
            each.put("expected_score", form.line(f"{pair}.correct"), f"{pair}.correct")
            written.append(each.data)
    task.put("pairs", written, rows)


def typed_cues(form: Form, rows: str) -> dict[str, Mapping[str, str | list[str]]]:
    blanks, cues = placeholders(form), dict[str, Mapping[str, str | list[str]]]()
    for row in form.rows(rows):
        name = form.line(f"{row}.name") or blanks[f"{row}.name"]
        if name in cues:
            raise InputError(f"another variant is called “{name}”; rename or remove one.", field=f"{row}.name")
        cues[name] = _fillings(form.text(f"{row}.slots"), f"{row}.slots")
    if len(cues) < 2:
        raise InputError("give cues for two variants or more.", field=rows)
    return cues


def _fillings(text: str, field: str) -> dict[str, str | list[str]]:
    fillings: dict[str, str | list[str]] = {}
    for line in [line for line in text.split("\n") if line.strip()] or [""]:
        slot, _, words = line.partition(":")
        slot, values = slot.strip().strip("{}"), parts_of(words)
        if not (slot and values):
            raise InputError("write a line for each slot, such as “store: Dollar General”.", field=field)
        if slot in fillings:
            raise InputError(f"{{{slot}}} has two lines; put its cues on one, with semicolons between.", field=field)
        fillings[slot] = values if len(values) > 1 else values[0]
    return fillings


def cue_fields(cues: Cues, rows: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for k, (name, fillings) in enumerate(cues.items(), 1):
        lines = (f"{slot}: {words if isinstance(words, str) else joined(words)}" for slot, words in fillings.items())
        found |= {f"{rows}.{k}.name": name, f"{rows}.{k}.slots": "\n".join(lines)}
    return found


def in_pairs(rows: Sequence[PairRow]) -> list[PairRow]:
    """Each item's rows together, and all with its correct grade: the same pairs, as the editor writes them."""
    order = {item: k for k, item in enumerate(dict.fromkeys(row.item for row in rows))}
    correct = {row.item: row.expected_score for row in rows if row.expected_score is not None}
    together = sorted(rows, key=lambda row: order[row.item])
    return [
        row if row.expected_score is not None else row.model_copy(update={"expected_score": correct.get(row.item)})
        for row in together
    ]


def _text_fields(rows: Sequence[PairRow], name: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for k, (item, variants) in enumerate(groupby(in_pairs(rows), key=lambda row: row.item), 1):
        for j, row in enumerate(variants, 1):
            found |= {f"{name}.{k}.item": item, f"{name}.{k}.correct": typed(row.expected_score)}
            if name == "pasted":
                found |= {f"{name}.{k}.variant.{j}.name": row.variant or "", f"{name}.{k}.variant.{j}.text": row.text}
            else:
                found[f"{name}.{k}.text"] = row.text
    return found
