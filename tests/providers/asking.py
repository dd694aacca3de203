"""Calls to a fake endpoint, each through a new provider, as if from a process of its own."""

import asyncio
from dataclasses import replace

from samework.domain.calls import CallError, Message, Request, Sampling
from samework.domain.material import Scale
from samework.domain.money import UnbookedCost
from samework.domain.plan import Route
from samework.domain.spec import Endpoint
from samework.frontend.pages.methods import settings as in_words
from samework.metrics.scores.score import read_score
from samework.providers import describe

WANTED = Sampling(temperature=0.0, logprobs=True, reply_start="Score: ", choices=tuple("123456"))
PLAIN = Sampling(max_tokens=512, temperature=0.0, logprobs=True)
HI = (Message("user", "Hi"),)
KEY = "sk-proj-Zk81mQw7TtLp03vBnXc5RaYe"


def run(provider, work):
    async def once():
        try:
            return await work(provider)
        finally:
            await provider.close()

    return asyncio.run(once())


class Client:
    def __init__(self, endpoint, model=None, *, key=None, **settings):
        if model is not None:
            endpoint.models["m"] = model if callable(model) else lambda call: model
        self.host = Endpoint(base_url=endpoint.url, **{"retries": 1, "api_key_env": "LAB_KEY", **settings})
        self.key = key

    def run(self, work):
        return run(describe("lab", self.host).open(key=self.key), work)

    def request(self, sampling, prompt=HI):
        return Request(self.host.base_url, "m", prompt, sampling)

    def negotiate(self, sampling=WANTED, prompt=HI):
        return self.run(lambda provider: provider.negotiate(self.request(sampling, prompt), UnbookedCost()))

    def settings(self, sampling=WANTED):
        return replace(self.negotiate(sampling)[0], trial_size=None)

    def complete(self, sampling=PLAIN, prompt=HI):
        return self.run(lambda provider: provider.complete(self.request(sampling, prompt), UnbookedCost()))

    def in_turn(self, sampling, *prompts, unbooked=None):
        """Each call's text, or its error's status, all through one provider."""

        async def outcome(provider, prompt):
            try:
                return (await provider.complete(self.request(sampling, prompt), unbooked or UnbookedCost())).text
            except CallError as failure:
                return failure.status

        async def calls(provider):
            return [await outcome(provider, prompt) for prompt in prompts]

        return self.run(calls)

    def identify(self, model):
        return self.run(lambda provider: provider.identify(model))

    def list_models(self):
        return self.run(lambda provider: provider.list_models())


def in_methods(sampling):
    return in_words(Route("lab/m", Endpoint(preset="openai"), "", sampling))


def score(reply):
    return read_score(reply, Scale(1, 6))
