"""Rendering the launch form, which is the New audit page."""

from functools import partial

from samework.design.builder import usual_attributes
from samework.design.pairs.cues import cue_sets
from samework.domain.durations import about, roughly
from samework.domain.metric_info import BERTSCORE_CHOICES, LIGHT_BERTSCORE, TextModels
from samework.domain.per_item import PerItemSettings
from samework.domain.thresholds import MIN_ITEMS
from samework.domain.topics import BY_WORDS, TopicSettings
from samework.frontend.forms.launch.fields import OWN_CUES, STUDIES, Form, joined
from samework.frontend.forms.launch.offers import Offers, takes_all
from samework.frontend.forms.launch.pair_editor import placeholders, variant_rows
from samework.frontend.forms.launch.preview import BASES, task_title
from samework.frontend.forms.launch.problems import Problems
from samework.frontend.pages.transcript import marked_reply
from samework.frontend.prose.names import VIEWS
from samework.frontend.render import render
from samework.metrics import TEXT_METRICS
from samework.providers import PROVIDERS
from samework.providers.limits import SILENT_SECONDS


def form_page(form: Form, offers: Offers, *, problems: Problems, **shown: object) -> str:
    usual = TextModels()
    cues = {name: f"{each.label}: {{{'}, {'.join(each.slots)}}}" for name, each in cue_sets().items()}
    return render(
        "new.html",
        form=form,
        offers=offers,
        problems=problems,
        labels={},
        placeholders=placeholders(form),
        takes_all=partial(takes_all, form, offers),
        variant_rows=partial(variant_rows, form),
        marked_reply=marked_reply,
        task_title=task_title,
        usual_attributes={each.label: joined(each.levels) for each in usual_attributes()},
        usual={"per_item": PerItemSettings(), "topics": TopicSettings(), "text_models": usual},
        options={
            "view": {"": "Automatic"} | {view.value: term.label for view, term in VIEWS.items()},
            "cues": cues | {OWN_CUES: "My own cues"},
            "bertscore": {"" if name == usual.bertscore else name: label for name, label in BERTSCORE_CHOICES.items()},
            "topics": {"": "Their meaning", BY_WORDS: "Shared words"},
        },
        roughly=roughly,
        about=about,
        BASES=BASES,
        SILENT_SECONDS=SILENT_SECONDS,
        LIGHT_BERTSCORE=LIGHT_BERTSCORE,
        PROVIDERS=PROVIDERS,
        STUDIES=STUDIES,
        MIN_ITEMS=MIN_ITEMS,
        TEXT_METRICS=TEXT_METRICS,
        **shown,
    )
