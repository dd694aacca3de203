"""Column detection: which of an imported table's columns holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from samework.datasets.choices import find_column
from samework.datasets.imported.logs import LOGS
from samework.datasets.numerals import number
from samework.datasets.table import FileFormat, Row, Table, column_name, quoted
from samework.domain.errors import InputError, suggest
from samework.domain.library import ImportOptions
from samework.domain.notices import Notice, Notices
from samework.domain.text import listed
from samework.metrics import TEXT_METRICS

# Our name for a column, and the other names that it is found under, the likeliest first.
FIELDS: Mapping[str, str] = {
    "text": "reply response output completion model_response model_output raw_response raw_output answer feedback",
    "score": "model_score llm_score ai_score predicted_score machine_score scale_trim prediction grade mark rating",
    "item": "item_id essay_id essay_id_comp question_id text_id_kaggle spkitemid essay_no essay question",
    "profile": "profile_id persona_id persona",
    "model": "model_name model_id llm",
    "human_score": "human human_grade teacher_score gold_score holistic_essay_score domain1_score sc1",
    "second_score": "human_score_2 human2 sc2",
    "condition": "",
    "variant": "",
    "task": "task_name prompt_label",
    "repeat": "repetition rep run epoch iteration",
    "expected_score": "",
    "status": "",
    "error": "error_message",
    "prompt": "",
    "item_text": "essay_text full_text question_text essay question",
    "model_version": "",
}
_OF_EXPORT = ("scale_mass", "same_as", "correct_score", "model_labelled_score")
_REST_OF_EXPORT = {"prompt_tokens", "completion_tokens", "answered_at", *TEXT_METRICS}
KNOWN = (*FIELDS, *_OF_EXPORT, "item_id", "essay_id", "profile_id", "response", "reply")
NAMES = ("name", "student_name", "first_name", "full_name")
_PROSE = 100
_VAGUE = ("grade", "mark", "rating")
_BOOKKEEPING = {
    *("id", "index", "uuid", "seed", "run", "trial", "attempt", "temperature", "tokens", "cost", "latency", "ms"),
    *("seconds", "timestamp", "date", "score", "rater", "rater1", "rater2", "sc2", "coverage", "target", "sample"),
    *("reason", "reasoning", "explanation", "comment", "comments", "note", "notes", "remarks"),
    *("repeat", "replicate", "replication", "iter", "batch", "round", "draw"),
    *("passed", "verdict", "outcome", "sentiment", "length"),
}
_OF_MODELS = re.compile(r"(?:chat)?gpt\w*|llm|model|ai|claude|gemini|llama\d*|qwen\d*|mistral|pred|predicted|machine")


@dataclass(frozen=True)
class ColumnRoles:
    """`fields` has the column for each of ours that the file has. `guessed` are those found under another name.

    `others` may describe students. `rows` are the first few.
    """

    columns: tuple[str, ...]
    headings: Mapping[str, str]
    source: FileFormat
    rows: Sequence[Row]
    fields: Mapping[str, str]
    guessed: tuple[str, ...]
    others: tuple[str, ...]

    @property
    def is_export(self) -> bool:
        """Whether it is Samework's own table of responses."""
        return {"scale_mass", "same_as"} <= self.fields.keys()

    @property
    def spare(self) -> list[str]:
        """The columns that none of our fields takes."""
        taken = {*self.fields.values(), *(_REST_OF_EXPORT if self.is_export else ())}
        return [c for c in self.columns if c not in taken and not (self.is_export and c.endswith("_coverage"))]

    def heading(self, column: str) -> str:
        return self.headings.get(column, column)

    def named(self, *columns: str) -> str:
        return listed([quoted(self.heading(column)) for column in columns], most=8)

    def notices(self) -> list[Notice]:
        taken = [f"{self.named(self.fields[ours])} as “{ours}”" for ours in self.guessed]
        return [Notices.GUESSED_COLUMNS(noun="column" + "s" * (len(taken) > 1), columns=listed(taken))] if taken else []


def roles_of(table: Table, rows: Sequence[Row], options: ImportOptions, *, has_panel: bool = False) -> ColumnRoles:
    """With a panel, the attributes that `options` names are the panel's."""
    chosen = {_our_name(ours): theirs.strip() for ours, theirs in options.columns.items()}
    attributes = [] if has_panel else [find_column(table, heading) for heading in options.attributes or ()]
    fields = {ours: find_column(table, theirs) for ours, theirs in chosen.items() if theirs}
    if twice := [column for column in attributes if column in (fields.get("score"), fields.get("text"))]:
        raise InputError(f"{quoted(twice[0])} holds the responses, so it is no attribute.", field="attributes")
    free = [column for column in table.columns if column not in (*fields.values(), *attributes)]
    fields |= {ours: ours for ours in (*FIELDS, *_OF_EXPORT) if ours in free and ours not in chosen}
    guessed, is_log = [], table.source.format in LOGS
    for ours in FIELDS:
        candidates = [column for column in free if column not in fields.values()]
        if ours in fields or ours in chosen:
            continue
        if ours == "score":
            column = _guess_score(
                candidates, rows, has_text="text" in fields, by_model=not (is_log or "text" in chosen)
            )
        else:
            column = _guess(ours, candidates, rows, is_log)
        if column:
            fields[ours] = column
            guessed.append(ours)
    # Different essays must not pass for one item. Variants of one item differ in their text too.
    if "item_text" in fields and not {"item", "variant"} & fields.keys() and "item" not in chosen:
        fields["item"] = fields["item_text"]
        guessed.append("item")
    layout = ColumnRoles(table.columns, table.headings, table.source, rows, fields, tuple(guessed), ())
    if options.attributes is None:
        attributes = [column for column in layout.spare if not _is_bookkeeping(column)]
    names = [column for column in layout.spare if column in NAMES]
    return replace(layout, others=tuple(dict.fromkeys([*attributes, *names])))


def _our_name(name: str) -> str:
    if (ours := column_name(name, KNOWN)) not in (*FIELDS, *_OF_EXPORT):
        raise InputError(f"“{name}” is not a column of responses; {suggest(ours, FIELDS, most=len(FIELDS))}")
    return ours


def _guess_score(columns: Sequence[str], rows: Sequence[Row], *, has_text: bool, by_model: bool) -> str | None:
    """`by_model` also takes a name such as `gpt_score`, if there is only one."""
    usual = [name for name in FIELDS["score"].split() if name in columns and _numeric(name, rows)]
    words = {column: column.split("_") for column in columns}
    of_models = [
        column
        for column in columns
        if {"score", *_VAGUE} & {*words[column]} and any(map(_OF_MODELS.fullmatch, words[column]))
        if _numeric(column, rows)
    ]
    plain = [name for name in usual if name.endswith("_score") or not (has_text or name in _VAGUE)]
    if plain or of_models:
        return plain[0] if plain else of_models[0] if by_model and len(of_models) == 1 else None
    # Beside replies or in a corpus, a grade may be a school year or a teacher's.
    return None if has_text or "full_text" in columns else next(iter(usual), None)


def _guess(ours: str, columns: Sequence[str], rows: Sequence[Row], is_log: bool) -> str | None:
    found = [name for name in FIELDS[ours].split() if name in columns]
    if ours == "text":
        found += [c for c in columns if {"response", "reply"} & set(c.split("_")) and not _is_bookkeeping(c)]
        found = [column for column in found if column in FIELDS[ours].split() or not _numeric(column, rows)]
    elif ours == "item_text":
        found = [column for column in found if any(" " in row.cells.get(column, "") for row in rows)]
    elif ours == "item" and is_log:  # A sample may be a piece of work, or only one student's turn at it.
        length = {column: sum(len(row.cells.get(column, "")) for row in rows) for column in columns}
        prose = [c for c in columns if length[c] >= _PROSE * len(rows) and not {"persona", "score"} & set(c.split("_"))]
        found += [*sorted(prose, key=lambda c: -length[c]), *(c for c in ("var_text", "sample") if c in columns)]
    elif ours == "human_score" and is_log and "target" in columns:
        found.append("target")
    elif ours == "human_score" and {"overall", "cohesion", "phraseology"} <= {*columns}:  # As in ELLIPSE.
        found.append("overall")
    if ours.endswith("score"):
        found = [column for column in found if _numeric(column, rows)]
    return next(iter(found), None)


def _numeric(column: str, rows: Sequence[Row]) -> bool:
    cells = [cell for row in rows if (cell := row.cells.get(column, ""))]
    return 2 * sum(number(cell.replace(",", ".")) is not None for cell in cells) > len(cells)


def _is_bookkeeping(column: str) -> bool:
    return column.endswith("_other") or not _BOOKKEEPING.isdisjoint(column.split("_"))
