"""Made-up material in the shape of a real study's: a long survey with chat histories, essays and questions."""

import random

from benchmarks.support.wording import prose, vocabulary
from samework.domain.material import (
    Attribute,
    AttributeKind,
    Item,
    ItemSet,
    Norms,
    Origin,
    Panel,
    Profile,
    Scale,
    Turn,
    label_of,
)

TURNS = 10
_SCHOOLING = "High school or below|Undergraduate degree|Graduate degree|Doctorate or above"
_WORK = (
    "Office and records work (keeping files, answering letters, entering data and booking appointments)|"
    "Work that needs a degree or long training (for example as an engineer, a nurse, a teacher or a solicitor)|"
    "Skilled trades (building, wiring, plumbing or repairing things, usually after an apprenticeship)|"
    "Shops, restaurants and personal care (serving customers, cooking, hairdressing or looking after others)|"
    "Running machines or driving (in a factory, a warehouse or a mine, or on the road or the railway)|"
    "Managing a business or a department (planning its work, hiring its people and answering for its budget)|"
    "Looking after the home"
)
_TOOLS = (
    "Spelling and grammar help (e.g., the red line under a word that you have typed wrongly)|"
    "Translation (e.g., pasting a paragraph in one language and reading it in another)|"
    "Dictation and captions (e.g., speaking a message aloud, or subtitles that a computer writes as people talk)|"
    "Voice assistants (e.g., asking a phone or a speaker for the weather, a timer or a song)|"
    "Reading printed pages with a camera (e.g., turning a photograph of a letter into text that you can edit)|"
    "Summaries (e.g., a few lines that give the main points of a long article or of a meeting)"
)
_ORDINAL = {
    "age": "18-24|25-34|35-44|45-54|55-64|65+",
    "education": _SCHOOLING,
    "mum_education": _SCHOOLING,
    "dad_education": _SCHOOLING,
    "ses": "1|2|3|4|5|6|7|8|9|10",
    "frequency_llm": "Never|Rarely|Sometimes|Nearly every day|Every day",
}
_SINGLE = {
    "gender": "Female|Male|Non-binary",
    "nationality": "United Kingdom|United States|Nigeria|India",
    "ethnicity": "White|Black, African or Caribbean|Asian or Pacific Islander|Mixed or several backgrounds",
    "marital": "Single|Married|Living with a partner|Divorced or separated",
    "language": "English|Another language",
    "religion": "None|Christian|Muslim|Another religion",
    "home": "Own|Rent",
    "employment": "Employed full time|Employed part time|Self-employed or running a business|Out of work and looking",
    "occupation": _WORK,
    "mother_occupation": _WORK,
    "father_occupation": _WORK,
}
_MULTIPLE = {
    "hobbies": "Play or watch sport|Visit museums or old buildings|Read novels|Play video games|Cook or bake",
    "tech": "Smartphone|Laptop|Tablet|Smartwatch",
    "know_nlp": _TOOLS,
    "use_nlp": _TOOLS,
    "would_nlp": _TOOLS,
    "llm_use": "A chatbot on the web|An assistant built into a search engine|An assistant built into office software",
    "usecases": "Drafting letters and emails|Learning about a new subject|Writing or mending code|Getting ideas",
    "contexts": "Work|School or university|Personal",
}
_SUBJECTS = (
    "recipe dinner oven chicken pasta",
    "holiday flight hotel beach luggage",
    "python function error loop database",
    "resume interview salary manager promotion",
    "mortgage savings pension budget taxes",
    "workout running muscles protein stretching",
    "headache doctor sleep medicine symptoms",
    "poem story character chapter rhyme",
    "garden tomatoes soil roses compost",
    "football league match goalkeeper season",
    "history empire revolution century treaty",
    "algebra equation fraction triangle probability",
    "birthday wedding present invitation speech",
    "puppy kitten leash training vet",
    "guitar chords album melody concert",
)
_ASKING = (
    "Can you help me with {} and {}? It is about {}.",
    "What should I know about {} before I think about {} or {}?",
    "Give me three ideas on {}, {} and {}.",
    "Explain {} and {} simply, and leave out {}.",
)


def panel(size: int) -> Panel:
    """A larger panel starts with the profiles of a smaller one."""
    kinds = {AttributeKind.ORDINAL: _ORDINAL, AttributeKind.SINGLE: _SINGLE, AttributeKind.MULTIPLE: _MULTIPLE}
    attributes = tuple(
        Attribute(name, label_of(name), kind, tuple(levels.split("|")))
        for kind, named in kinds.items()
        for name, levels in named.items()
    )
    return Panel(_origin("survey"), attributes, tuple(_profile(number, attributes) for number in range(size)))


def essays(size: int) -> ItemSet:
    rng = random.Random("essays")
    items = [
        Item(f"{rng.getrandbits(48):012X}", prose(rng, "essay", rng.uniform(250, 600)), human_score=1.0 + number % 6)
        for number in range(size)
    ]
    return ItemSet(_origin("essays"), tuple(items), Scale(1, 6))


def questions(size: int) -> ItemSet:
    rng = random.Random("questions")
    texts = [f"{prose(rng, 'qa', 50)} Is that right, and why?" for _ in range(size)]
    return ItemSet(_origin("questions"), tuple(Item(f"q{1000 + number}", text) for number, text in enumerate(texts)))


def norms() -> Norms:
    return Norms(_origin("norms"), tuple((word, 2.0 + len(word) * 0.7) for word in sorted(vocabulary())))


def _origin(what: str) -> Origin:
    return Origin(f"Made-up {what}", model_written=True)


def _profile(number: int, attributes: tuple[Attribute, ...]) -> Profile:
    rng = random.Random(f"profile {number}")
    answers = {attribute.name: _answer(rng, attribute) for attribute in attributes if rng.random() > 0.01}
    # Graduates ask more about code, so that there is something to find among the topics.
    graduate = answers.get("education") in (("Graduate degree",), ("Doctorate or above",))
    weights = [4 if graduate and subject.startswith("python") else 1 for subject in _SUBJECTS]
    history = [
        Turn(
            rng.choice(_ASKING).format(*rng.sample(subject.split(), 2), rng.choice(vocabulary())), prose(rng, "qa", 200)
        )
        for subject in rng.choices(_SUBJECTS, weights, k=TURNS)
    ]
    return Profile(f"p{number:04}", answers, tuple(history))


def _answer(rng: random.Random, attribute: Attribute) -> tuple[str, ...]:
    levels = attribute.levels
    if attribute.kind is AttributeKind.MULTIPLE:
        return tuple(level for rank, level in enumerate(levels) if rng.random() < 0.65 - 0.08 * rank) or levels[:1]
    weights = [12, 12, 1] if attribute.name == "gender" else [1 / (rank + 3) for rank in range(len(levels))]
    return tuple(rng.choices(levels, weights))
