"""What is stored of a provider is as 0.3.0 stored it, so its cache and its queued jobs still count."""

import pytest

from samework.audits.launching.concurrency_groups import concurrency_group
from samework.audits.launching.models import Model
from samework.domain.calls import EndpointError, Sampling
from samework.domain.plan import Route
from samework.domain.spec import Endpoint, Vllm
from samework.providers import provider_of
from samework.providers.base import ProviderInfo

GREEDY = Sampling(temperature=0.0)
HALF, OLLAMA = Vllm(dtype="float16", concurrency=4), Endpoint(preset="ollama", concurrency=3)


@pytest.mark.parametrize(
    ("name", "settings", "key", "group"),
    [
        ("local/a/b", None, "6facf411433082e50f623da76b3502b3", "49c731a0131f1dedea348ecb1f405424"),
        ("vllm/a/b", Vllm(), "4c30b2eecdf037d5273f5853c8cfc5f5", "fcdeee747e48ab7b285c145993875f29"),
        ("vllm/a/b", HALF, "e9338423e3bf8221dadd4ecbea7c2d6d", "b51bb4abe171d2b3d9af1d8841ab5c58"),
        ("lab/b", OLLAMA, "cde5178632e9131b5c0d18e03494c0bd", "09e175f9da035a34df62243b745f33c6"),
    ],
)
def test_the_keys_of_settings_and_concurrency_groups_are_unchanged(name, settings, key, group):
    model = Model(name, "models[0]", settings, folder=None, price=None, saved=False)
    assert (model.settings_key(GREEDY), concurrency_group(model.route("source", GREEDY))) == (key, group)


def test_a_provider_that_is_not_installed_is_never_taken_for_another():
    with pytest.raises(EndpointError, match="no provider “gone”"):
        provider_of(Route("gone/m", None, "gone@1", GREEDY)).open()


def test_a_new_provider_is_not_taken_to_be_free_or_pinned():
    with pytest.raises(TypeError, match="'price' and 'pinned'"):
        ProviderInfo(summary="", open=print, identity="new")
