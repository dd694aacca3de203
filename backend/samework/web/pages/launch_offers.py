"""What the New audit page offers: the models, data and audits that are stored here."""

from functools import lru_cache

from samework.audits.launching.metrics import metric_obstacle
from samework.audits.launching.starter import STARTER_MODEL
from samework.audits.library.loading import load_set
from samework.datasets.starter.pairs import starter_pairs
from samework.domain.bundle import arrival_of
from samework.domain.enums import State
from samework.domain.errors import InputError
from samework.domain.library import UPLOADED
from samework.domain.material import ItemSet, PairSet, Panel
from samework.domain.task_types import TaskKind
from samework.domain.text_models import TextModels
from samework.frontend.forms.launch.fields import WORKSHEETS, Form, usual_texts
from samework.frontend.forms.launch.offers import PROFILES, Offers, SetSummary
from samework.frontend.viewing import viewer
from samework.metrics import TEXT_METRICS
from samework.providers import BUILT_IN_ENDPOINTS
from samework.store import accounts, audits, datasets, endpoints
from samework.store.database import Database, Tx

MOST_OFFERED_MODELS = 8

# Each choice of a set: its field, the kind of set, and the starter's name.
_CHOICES = {
    TaskKind.SCORING: ("scoring.items", "items", "Starter essays"),
    TaskKind.FEEDBACK: ("feedback.items", "items", "Starter essays"),
    TaskKind.QA: ("qa.items", "items", "Starter questions"),
    TaskKind.PAIRS: ("pairs.items", "pairs", "Starter worksheets"),
    PROFILES: ("profiles.source", "profiles", "Starter profiles"),
}


def offers_for(db: Database, form: Form) -> Offers:
    with db.read() as tx:
        names = list(dict.fromkeys([*BUILT_IN_ENDPOINTS, *endpoints.saved(tx)]))
        earlier, sets = audits.newest_first(tx), _sets(tx, form)
        allowance, priced = _allowance(tx), sorted(endpoints.saved_prices(tx))
    run_here = (audit.plan for audit in earlier if not (audit.plan.imported or arrival_of(audit)))
    used = dict.fromkeys(route.name for plan in run_here for route in plan.all_routes)
    usable = [
        model for model in dict.fromkeys([*used, *priced]) if model.partition("/")[0] in names and "//" not in model
    ]
    models = dict.fromkeys([STARTER_MODEL, *usable[:MOST_OFFERED_MODELS], *form.all("models")], "")
    models[STARTER_MODEL] = "Runs on this machine. It shows the method and is no grader."
    obstacles = {
        metric: reason
        for metric in TEXT_METRICS
        if (reason := metric_obstacle(db, metric, TextModels(), has_norms=bool(sets["norms"]), online=False))
    }
    return Offers(
        endpoints=names,
        models=models,
        sets=sets,
        chosen={name: _chosen(db, kind, form.line(field)) for name, (field, kind, _) in _CHOICES.items()},
        pilots={audit.id: audit.name for audit in earlier if audit.state is State.DONE},
        obstacles=obstacles,
        allowance=allowance,
    )


def _allowance(tx: Tx) -> float | None:
    person = viewer().person
    if person is None or person.spending_limit is None:
        return None
    return accounts.spending(tx, person.id).left_of(person.spending_limit)


def _sets(tx: Tx, form: Form) -> dict[str, dict[str, str]]:
    uploads = datasets.uploads(tx)

    def options(field: str, kind: str, starter: str = "") -> dict[str, str]:
        found = {usual_texts()[field]: f"{starter} (model-written)"} if starter else {}
        found |= {UPLOADED + each.id: f"{each.name} ({each.size:,})" for each in uploads if each.kind == kind}
        if (source := form.line(field)) and source not in found:
            frozen = datasets.kind_of(tx, source.removeprefix(UPLOADED)) == kind
            found[source] = "Those of the cloned audit" if frozen else source
        return found

    return {name: options(*choice) for name, choice in _CHOICES.items()} | {"norms": options("norms", "norms")}


def _chosen(db: Database, kind: str, source: str) -> SetSummary:
    try:
        return _summarise(db, kind, source)
    except InputError:  # It comes up again when the spec is prepared, with its field.
        return SetSummary()


@lru_cache(maxsize=32)
def _summarise(db: Database, kind: str, source: str) -> SetSummary:
    """A set never changes under its name, and the form asks about it at every keystroke."""
    if kind == "items":
        return SetSummary.at(load_set(db, ItemSet, source, folder=None))
    if kind == "profiles":
        return SetSummary.at(load_set(db, Panel, source, folder=None))
    if source == WORKSHEETS:
        return SetSummary.at(starter_pairs(source.partition(":")[2]))
    return SetSummary.at(load_set(db, PairSet, source, folder=None))
