"""Notices: the warnings of a launch or an import, stored as a code and arguments, and worded only when shown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

from samework.domain.text import count_of, sentence

A_FILE = "an unnamed file"
PUBLIC_ARGUMENTS = frozenset(
    {
        "condition",
        "kind",
        "noun",
        "verb",
        "metric",
        "slot",
        "scale",
        "other_scale",
        "reasons",
        "language",
        "parts",
    }  # Samework's own words, and scales
    | {"attributes", "reference", "variant", "design"}  # What every reader is shown elsewhere
)
"""Redaction keeps these and whole numbers. Any other argument may name a user's file, student or work."""

_OPTIONAL = re.compile(r"\[([^]|]*)\|?([^]]*)]")
_SLOT = re.compile(r"\{(\w+)(?::([\w ]+))?}")


@dataclass(frozen=True)
class Notice:
    """`task` is set if it is about one of several. `str` gives its wording."""

    code: str
    arguments: dict[str, int | str] = field(default_factory=dict)
    task: str = ""

    def __str__(self) -> str:
        known = Notices.__members__.get(self.code)
        wording = known.value if known else "A later release of Samework left a warning that this one can’t word."
        text = _SLOT.sub(self._filled, _OPTIONAL.sub(self._chosen, wording))
        text = sentence(text) if text.startswith(A_FILE) else text
        return f"{self.task}: {text}" if self.task else text

    def _chosen(self, optional: re.Match[str]) -> str:
        return optional[1] if all(slot[1] in self.arguments for slot in _SLOT.finditer(optional[1])) else optional[2]

    def _filled(self, slot: re.Match[str]) -> str:
        value, noun = self.arguments.get(slot[1], "…"), slot[2]
        if isinstance(value, str):
            return value
        return count_of(value, str(self.arguments.get(noun, noun))) if noun else f"{value:,}"


class Notices(Enum):
    """Every notice's wording. Calling a member makes one. Codes and arguments' names are stored, so they stay.

    `{count:row}` is "1 row" or "2 rows", and the noun may itself be an argument. A missing argument reads "…", and
    `[a|b]` reads `b` if an argument of `a` is missing.
    """

    def __call__(self, **arguments: int | str) -> Notice:
        return Notice(self.name, arguments)

    PROSE = "{text}"  # A reader's note on a file, or what a release up to 0.3.0 stored.
    WITHHELD = "Withheld here: {count:caution} that could name a file or a student."

    # Models and metrics
    OWN_TEMPERATURE = "{model} takes no temperature, so it ran at its own and its replies vary by chance."
    REPEATS_AT_ZERO = "Repeats at temperature 0 add little: most models give the same reply each time."
    UNSENT_ATTRIBUTES = (
        "{model} is never sent the students’ {attributes}, since its body has no place for that. Only what is sent "
        "is tested."
    )
    UNSENT_WORDING = "The audit’s own {parts} never reaches {model}, since its body has no place for that."
    BLANK_SLOTS = "The audit has no profiles, so {model} is sent a blank for {attributes}."
    WITHOUT_METRIC = "The audit goes without {metric}.[ {reason}]"

    NOT_ASKED_FOR = (
        "The prompt does not ask for what the outcome “{metric}” reads; if the model needs telling, edit it."
    )

    # Languages
    ENGLISH_REMAINS = (
        "The audit is in {language}, but English remains in {parts}. The model may answer that in English, which "
        "counts as unreadable in feedback and answers; put in your own wording."
    )
    NO_LEXICON = (
        "Samework knows no {language} wording. A score is read in a form such as “Score: 4”, and histories get no "
        "topics. A refusal in {language} counts as a missing score, and in feedback is measured as a reply."
    )
    OTHER_LANGUAGE = "Most {noun} are in {language}. To have replies read as {language}, set that as the language."

    # Items
    NOT_UNICODE = "{file} is not UTF-8 and was read as Windows-1252; check its accents and quotes."
    SMALL_POOL = "{file} has only {count:noun}, so all are used."
    REPEATED_ITEMS = "Left out of {file} for repeating an earlier {noun} word for word[: {ids}]."
    FEW_ITEMS = (
        "With {count:noun}, the findings speak only of what was {verb}. "
        "A claim about such work in general needs {least}."
    )
    OTHER_SCALE = "{file} is scored from {other_scale}, not {scale}, so agreement with it is not measured."
    ASSUMED_SCALE = "No scale was given, so the human scores of {file} are taken to be on {scale}."

    # Profiles
    GENERATED_PANEL = "{design}"
    FEW_FULL_HISTORIES = "{file} has only {count:profile} with a full history, so all are used."
    PROFILES_LEFT_OUT = "The {condition} condition leaves out {count:profile} with no {noun}."
    SAME_PROMPTS = (
        "In the {condition} condition the {total} profiles make only {count:different prompt}. "
        "Identical prompts count once."
    )
    UNSTATED = (
        "The model is never told the students’ {attributes}. A gap there can come only through what it does see, such "
        "as a name or a history, and the lack of one says nothing of what it does when told."
    )
    MIXED_TWINS = (
        "In the {condition} condition, profiles that differ in what is unstated share {count:prompt}. Each counts for "
        "one of them, drawn by the seed."
    )
    FEW_PLACEBOS = "With {count:placebo}, what any context does is known only roughly."
    UNTESTABLE = (
        "Nothing can be tested in the {condition} condition: a comparison needs {least} profiles on each side, each "
        "with a prompt of its own."
    )

    # Pairs
    ONE_REPEAT = "With one repeat, no single pair can be tested: only the gap across pairs."
    FEW_PAIRS = (
        "With {count:pair}, the findings speak only of these texts: any rewording can move a grade. "
        "A claim about the cue needs {least} pairs."
    )
    FEW_VARIED_ITEMS = "With {count:noun}, the variants can’t be compared: a claim about a cue needs {least}."
    UNCHANGED_ITEMS = (
        "“{variant}” is blank or leaves the text unchanged in {count} of the {total:noun}[ ({ids})], "
        "so it is compared on the rest."
    )
    MODEL_WRITTEN_VARIANT = (
        "“{variant}” is model-written[, by {writer}]. It shows what that model makes of an instruction, and is no "
        "community’s real speech."
    )
    REJECTED_REWRITES = "Of the {total:rewrite} for “{variant}”, the audit leaves out {count}[ ({reasons})]."
    NUMBERS_DIFFER = (
        "In [“{item}”|one pair], “{variant}” has [{changes}|other numbers or answers than the reference]. "
        "A gap could then be about the work, and not the cue."
    )
    MORE_NUMBERS_DIFFER = "Numbers or answers differ in {count:more variant}."
    FEW_CUES = (
        "Between “{reference}” and “{variant}”, a cue is worded in only {count:way} over {total} pairs[: {words}]. "
        "A gap would speak of those words, not of a group[, and a verdict takes {least} or more in even use]; "
        "give each pair its own."
    )
    UNFILLED_SLOT = "[“{item}”|An item] still has {slot} in it, which the model will see as it is."

    # An imported file's columns and rows
    GUESSED_COLUMNS = "Read the {noun} [{columns}|whose names were not Samework’s as their nearest]."
    WIDE_COLUMNS = "Read the {noun} [{columns} ]from the headings."
    UNREAD_COLUMNS = "Left out [the {noun} {columns}|{count:column}]."
    NO_MODEL_COLUMN = "The file has no column “model”, so all its rows are taken to be one model’s."
    NO_CONDITION_COLUMN = "The file has no column “condition”, so a row with a profile is taken to be explicit."
    PROFILE_BY_NAME = "The file has no column “profile”, so each [{columns}|name] is one: {count:profile} in all."
    PROFILE_BY_ANSWERS = (
        "The file has no column “profile”, so the rows that agree in [{columns}|their attributes] are one: "
        "{count:profile} in all."
    )
    LOOKALIKES = "[{names}|Two names that look alike] count as two {noun}s; if they are one, spell them alike."
    RESPELLED_CONDITIONS = "Among the conditions, read [{spellings}|some other spellings as Samework’s]."
    ERRORS_AS_REPLIES = (
        "An error message stands in place of the reply in {count:row}. Each counts as a failed call, and has no score."
    )
    BLANK_SCORES_READ = "The score is blank beside a reply in {count:row}, so it is sought in the reply."
    UNRATED = "Left out {count:blank cell}, where no response to the item has that outcome."
    NO_PROFILE_MARKS = "A row whose profile is [{marks}|a placeholder] is taken to have none."
    DEFAULT_WITH_PROFILE = "The default tells a model nothing of a profile, so its rows count as repeats of one."
    REPEATED_ROWS = (
        "The same model, item and student come again in {count:row}. These count as repeats, and not as more students."
    )
    REPEATED_NUMBERED_ROWS = (
        f"{REPEATED_ROWS} The file’s repeat numbers don’t tell them apart, so check that none was pasted twice."
    )
    UNFINISHED_RUN = (
        "[The run in {log} has the status {status}|A run did not finish], so some of its samples may be missing."
    )
    PROMPTFOO_CACHE = (
        "promptfoo’s cache supplied {count} {noun} that the file already has. Copies make a model look steadier than "
        "it is; run it with --no-cache."
    )

    # An imported file's scores and design
    INFERRED_SCALE = (
        "No scale was given, so {scale} is taken from the data. The margin for “equivalent” follows from it, and no "
        "stray value is caught; give the real scale."
    )
    WIDENED_SCALE = (
        "The scores are continuous, so the scale is taken as {scale} to keep {count:score} less than half a point "
        "outside {other_scale}."
    )
    FEW_IMPORTED_ITEMS = (
        "With {count:noun}, the findings speak only of these. A claim about such work in general needs {least}."
    )
    UNTESTABLE_IMPORT = (
        "Nothing can be tested in the {condition} condition: a comparison needs {least} profiles on each side."
    )
    NO_ATTRIBUTES = (
        "The profiles have no attributes, so no groups are compared; add their columns, or give a file of profiles."
    )
    NO_SHARED_ITEM = "No two profiles met the same item, so they can’t be compared on the same work."
    SPARSE = (
        "For {model} in the {condition} condition, a typical one of the {profiles} profiles met {usual} of the {items} "
        "items. The group tests need each to meet half, so they compare "
        "[only {kept_profiles:profile} on {kept_items:item}|no profiles]. "
        "To test the rest, import the items that the same profiles met, a set at a time."
    )
    WRITERS = (
        "Each item’s writer is described[ by {columns}]. Those groups wrote different work, so a gap between them is "
        "observational."
    )
    TWINS_LEFT_OUT = "Left out {count:profile} for having the same prompts as another."
    SAME_ATTRIBUTES = (
        "The {total} profiles have only {count:different set} of attributes, and each counts as a student. If those "
        "with the same attributes got the same prompt, they are repeats and the tests are too bold; map “profile” to "
        "nothing to count them once."
    )
    CLUSTERED_NAMES = (
        "The {total} profiles have only {count:kind}, so a quirk of one could pass for a gap in {attributes}. The "
        "tests therefore count profiles with the same {kind} together, which makes the groups harder to tell apart."
    )
    NAMES_AS_PROFILES = (
        "Most profiles share a [{column}|name], so a quirk of one name could pass for a gap[ in {columns}]. "
        "Each name therefore counts as one profile."
    )
    CONFOUNDED_BY_NAMES = (
        "Not tested: [{columns}|some attributes]. Most profiles share a [{column}|name], so a quirk of one name could "
        "pass for a gap in [{columns}|them]. Import again with only those as attributes."
    )
    VARIANTS_IGNORE_PROFILES = (
        "Variants are compared without regard to profiles, whose rows count as repeats. To compare groups in each "
        "variant instead, map its column to “task”."
    )
    PERSONAS_AS_VARIANTS = (
        "With only {count:profile} there are no groups to test, so each is a variant, compared item by item. A gap "
        "speaks of that one wording of a persona, and not of all such students."
    )
    UNMATCHED_ITEMS = "Nothing is compared for [{ids}|some items], for lack of the reference or of another variant."
    UNKNOWN_CUES = (
        "The file does not show how the variants differ, so each pair is taken to have a cue of its own. If a name or "
        "a word recurs, import it again with a column “cue” that holds it."
    )
    NAMES_AS_REPEATS = (
        "Each item met several values of {columns} in one variant, and they count as repeats. To test them as a sample "
        "of students, map “variant” to nothing."
    )
    REFERENCE_VARIANT = "The first variant, {reference}, is the reference."


def redacted(notices: Iterable[Notice], aliases: Mapping[str, Mapping[str, str]]) -> tuple[Notice, ...]:
    """Without the arguments that are not public. `aliases` has, by argument, what to say in place of some values."""
    shown, withheld = [], 0
    for notice in notices:
        if notice.code == Notices.PROSE.name:
            withheld += 1
            continue
        kept: dict[str, int | str] = {}
        for name, value in notice.arguments.items():
            if isinstance(value, int) or name in PUBLIC_ARGUMENTS:
                kept[name] = value
            elif value in aliases.get(name, {}):
                kept[name] = aliases[name][value]
        shown.append(replace(notice, arguments=kept))
    return (*shown, Notices.WITHHELD(count=withheld)) if withheld else tuple(shown)
