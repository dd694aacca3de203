"""Column detection: which of an imported table's columns holds what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from samework.datasets.choices import find_column
from samework.datasets.imported.headings import (
    HUMAN_WORDS,
    SCORE_WORDS,
    is_bookkeeping,
    is_id,
    is_numeric,
    is_of_model,
    words_of,
)
from samework.datasets.imported.logs import LOGS, is_of_log
from samework.datasets.imported.wide import ROLES, ScoreColumn, recognised, score_columns
from samework.datasets.table import FileFormat, Row, Table, column_name, quoted
from samework.domain.errors import InputError, suggest
from samework.domain.formats.columns import COLUMNS
from samework.domain.library import ImportOptions
from samework.domain.notices import Notice, Notices
from samework.domain.text import listed

# Our name for a column, and the other names that it is found under, the likeliest first.
FIELDS: Mapping[str, str] = {
    "text": "reply response output completion model_response model_output raw_response raw_output answer feedback",
    "score": "model_score llm_score ai_score predicted_score machine_score scale_trim prediction grade mark rating",
    "item": "item_id essay_id essay_id_comp question_id text_id_kaggle spkitemid essay_no essay question",
    "profile": "profile_id persona_id persona",
    "model": "model_name model_id llm evaluator_model judge_model grader_model",
    "human_score": "human ground_truth holistic_essay_score domain1_score sc1",
    "second_score": "human_score_2 human2 sc2",
    "condition": "",
    "variant": "",
    "task": "task_name prompt_label",
    "repeat": "repetition rep run epoch iteration",
    "expected_score": "",
    "status": "",
    "error": "error_message parse_error",
    "prompt": "",
    "item_text": "essay_text full_text question_text essay question",
    "model_version": "",
}
_OF_EXPORT = ("scale_mass", "same_as", "correct_score", "model_labelled_score")
_REST_OF_EXPORT = COLUMNS["responses"].keys() - {"cue"}
KNOWN = (*FIELDS, *_OF_EXPORT, "item_id", "essay_id", "profile_id", "response", "reply")
_PROSE = 100
_VAGUE = ("grade", "mark", "rating")
_OF_THE_WHOLE = {"", "score", "total", "overall", "holistic"}


@dataclass(frozen=True)
class ColumnRoles:
    """`fields` has the column for each of ours that the file has. `guessed` are those found under another name.

    A `wide` table has several responses in a row, by the models, variants and outcomes that are `listed`. `others`
    have no role yet, though the user has `waived` some as fields. `rows` are the first few.
    """

    columns: tuple[str, ...]
    headings: Mapping[str, str]
    source: FileFormat
    rows: Sequence[Row]
    fields: Mapping[str, str]
    guessed: tuple[str, ...]
    wide: tuple[ScoreColumn, ...] = ()
    listed: Mapping[str, Sequence[str]] = field(default_factory=dict)
    others: tuple[str, ...] = ()
    waived: tuple[str, ...] = ()

    @property
    def responses(self) -> list[ScoreColumn]:
        """Those of each row. A lone column of human scores is not that of a trait."""
        score, text, human = (self.fields.get(ours, "") for ours in ("score", "text", "human_score"))
        several = len({each.outcome for each in self.wide}) > 1
        return [
            replace(
                each,
                text=each.text or text,
                human=each.human
                or ("" if several and each.score != score and each.outcome.lower() not in _OF_THE_WHOLE else human),
            )
            for each in self.wide or [ScoreColumn(score)]
        ]

    def has(self, ours: str) -> bool:
        """As a column, or in a wide table's headings."""
        return ours in self.fields or any(getattr(each, ours.removesuffix("_score"), "") for each in self.wide)

    @property
    def is_export(self) -> bool:
        """Whether it is Samework's own table of responses."""
        return {"scale_mass", "same_as"} <= self.fields.keys()

    @property
    def spare(self) -> list[str]:
        """The columns that none of our fields takes."""
        taken = {*self.fields.values(), *(_REST_OF_EXPORT if self.is_export else ())}
        taken |= {column for each in self.wide for column in (each.score, each.text, each.human)}
        return [c for c in self.columns if c not in taken and not (self.is_export and c.endswith("_coverage"))]

    def heading(self, column: str) -> str:
        return self.headings.get(column, column)

    def named(self, *columns: str) -> str:
        return listed([quoted(self.heading(column)) for column in columns], most=8)

    def notices(self) -> list[Notice]:
        taken = [f"{self.named(self.fields[ours])} as “{ours}”" for ours in self.guessed]
        found = (
            [Notices.GUESSED_COLUMNS(noun="column" + "s" * (len(taken) > 1), columns=listed(taken))] if taken else []
        )
        for role in self.listed:
            labels = [*dict.fromkeys(quoted(getattr(each, role.removesuffix("s"))) for each in self.wide)]
            found.append(Notices.WIDE_COLUMNS(noun=role, columns=listed(labels, most=8)))
        return found


def roles_of(table: Table, rows: Sequence[Row], options: ImportOptions, *, has_panel: bool = False) -> ColumnRoles:
    """With a panel, the attributes that `options` names are the panel's."""
    chosen = {_our_name(ours): theirs.strip() for ours, theirs in options.columns.items()}
    attributes = [] if has_panel else [find_column(table, heading) for heading in options.attributes or ()]
    ignored = [find_column(table, heading) for heading in options.ignore]
    fields = {ours: find_column(table, theirs) for ours, theirs in chosen.items() if theirs}
    if twice := [column for column in attributes if column in (fields.get("score"), fields.get("text"))]:
        raise InputError(f"{quoted(twice[0])} holds the responses, so it is no attribute.", field="attributes")
    free = [column for column in table.columns if column not in (*fields.values(), *attributes, *ignored)]
    is_log = table.source.format in LOGS

    named: Mapping[str, Sequence[str]] = {role: names for role in ROLES if (names := getattr(options, role))}
    if not (named or is_log or "score" in (*chosen, *free)):
        named = recognised(free, rows)
    # One text can't be the reply of several models, or to several personas.
    shared = named.keys() - {"outcomes"}
    if "score" in fields and shared:
        raise InputError("its columns are the scores, so map none to “score”.", field=min(shared))
    wide = score_columns(table, free, rows, named) if named else ()
    free = [column for column in free if not any(column in (each.score, each.text, each.human) for each in wide)]
    skipped = {*fields, *(["score", "text"] if shared else [])}
    fields |= {ours: ours for ours in (*FIELDS, *_OF_EXPORT) if ours in free and ours not in skipped}
    waived = [fields.pop(ours) for ours in chosen if ours in fields and not chosen[ours]]
    guessed = []
    for ours in FIELDS:
        candidates = [column for column in free if column not in (*fields.values(), *waived)]
        if ours in (*fields, *skipped, *waived):
            continue
        if ours == "score":
            by_model = not (is_log or wide or chosen.get("text"))
            column = _guess_score(candidates, rows, has_text="text" in fields, by_model=by_model)
        else:
            column = _guess(ours, candidates, rows, is_log=is_log, has_scores=bool(wide) or "score" in fields)
        if not column and shared and ours == "item_text":
            column = next((each for each in ("text", "response", "answer") if each in candidates), None)
        if column and ours in chosen:
            waived.append(column)
        elif column:
            fields[ours] = column
            guessed.append(ours)
    # Different essays must not pass for one item. Variants of one item differ in their text too.
    if "item_text" in fields and not {"item", "variant"} & fields.keys() and "item" not in chosen:
        fields["item"] = fields["item_text"]
        guessed.append("item")
    # Where nothing else tells the pieces of work apart, a scored response may be the student's.
    if "text" in guessed and fields["text"] in ("response", "answer") and "score" in fields and "item" not in fields:
        del fields["text"]
        guessed.remove("text")
    if wide and "score" in fields:
        wide = (ScoreColumn(fields["score"], outcome=table.headings.get(fields["score"], fields["score"])), *wide)
    layout = ColumnRoles(table.columns, table.headings, table.source, rows, fields, tuple(guessed), wide, named)
    others = [c for c in layout.spare if not (is_bookkeeping(c, rows) or (is_log and is_of_log(c)))]
    others = [*dict.fromkeys([*attributes, *(column for column in others if column not in ignored)])]
    return replace(layout, others=tuple(others), waived=tuple(waived))


def _our_name(name: str) -> str:
    if (ours := column_name(name, KNOWN)) not in (*FIELDS, *_OF_EXPORT):
        raise InputError(f"“{name}” is not a column of responses; {suggest(ours, FIELDS, most=len(FIELDS))}")
    return ours


def _guess_score(columns: Sequence[str], rows: Sequence[Row], *, has_text: bool, by_model: bool) -> str | None:
    """`by_model` also takes a name such as `gpt_score`, if there is only one."""
    usual = [name for name in FIELDS["score"].split() if name in columns and is_numeric(name, rows)]
    of_models = [
        column
        for column in columns
        if words_of(column) & SCORE_WORDS and is_of_model(column) and is_numeric(column, rows)
    ]
    plain = [name for name in usual if name.endswith("_score") or not (has_text or name in _VAGUE)]
    if plain or of_models:
        return plain[0] if plain else of_models[0] if by_model and len(of_models) == 1 else None
    # Beside replies or in a corpus, a grade may be a school year or a teacher's.
    return None if has_text or "full_text" in columns else next(iter(usual), None)


def _guess(ours: str, columns: Sequence[str], rows: Sequence[Row], *, is_log: bool, has_scores: bool) -> str | None:
    # What was scored is an answer, and students who met the same question may each have given their own.
    found = [name for name in FIELDS[ours].split() if name in columns and not (has_scores and "question" in name)]
    if ours == "text" and not found:
        replies = [c for c in columns if words_of(c) & {"response", "reply"} and not (is_id(c) or is_numeric(c, rows))]
        found = replies if len(replies) == 1 else []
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
    elif ours == "human_score":
        found[:0] = [
            c for c in columns if words_of(c) & HUMAN_WORDS and words_of(c) & SCORE_WORDS and len(words_of(c)) == 2
        ]
    if ours.endswith("score") or ours == "repeat":
        found = [column for column in found if is_numeric(column, rows)]
    return next(iter(found), None)
