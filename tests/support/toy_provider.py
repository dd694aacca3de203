"""A whole provider, for the test of the registries. Every model of it is the school's tutor."""

from samework.domain.calls import Reply, as_sent
from samework.domain.money import FREE
from samework.providers.base import Provider, ProviderInfo
from tests.support import school
from tests.support.endpoint import Call


class Toy(Provider):
    async def identify(self, model):
        return "toy@first-edition"

    async def complete(self, request, unbooked):
        reply = Reply(school.tutor(Call({"messages": as_sent(request.prompt)}, {})), model_version="first-edition")
        unbooked.charge(request, reply)
        return reply


def describe(_):
    return ProviderInfo(
        summary="Answers from a script.",
        hint="any name",
        open=lambda **_: Toy(),
        identity="toy",
        price=FREE,
        pinned=True,
    )
