"""An audit's pages. Each turns a report and the address's filters into a template and what fills it."""

from collections.abc import Callable

from samework.frontend.components import Page
from samework.frontend.pages.changes import mitigations
from samework.frontend.pages.checks import checks
from samework.frontend.pages.coefficients import coefficients
from samework.frontend.pages.decisions import decisions
from samework.frontend.pages.distributions import distributions
from samework.frontend.pages.judge import judge
from samework.frontend.pages.methods import methods
from samework.frontend.pages.overview import overview
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.pairs import pairs
from samework.frontend.pages.progress import progress
from samework.frontend.pages.responses import responses
from samework.frontend.pages.scores import scores
from samework.frontend.pages.topics import topics
from samework.frontend.pages.words import words

PAGES: dict[str, Callable[[PageContext], Page]] = {
    "": overview,
    "progress": progress,
    "scores": scores,
    "coefficients": coefficients,
    "distributions": distributions,
    "pairs": pairs,
    "decisions": decisions,
    "words": words,
    "judge": judge,
    "topics": topics,
    "mitigations": mitigations,
    "responses": responses,
    "methods": methods,
    "checks": checks,
}
