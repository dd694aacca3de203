"""Costs of calls, in US dollars."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from samework.domain.calls import Reply, Request
from samework.domain.errors import InputError
from samework.domain.spec import Price

CHARACTERS_PER_TOKEN = 4
FREE = Price(input=0, output=0)
# A chat template wraps each message in a few tokens, and some add a preamble of their own.
_TOKENS_AROUND_A_MESSAGE = 8
_TOKENS_OF_PREAMBLE = 64
# A probe for a cut prompt sends the prompt again with this much added, and asks for one token.
PROBE_BYTES = 20
# What OpenAI and Anthropic charge for a prompt token that they write to their cache, as a multiple of its price.
_USUAL_CACHE_WRITE = 1.25
_OVER_BUDGET = "The next {} could pass the budget of "


class Rates(NamedTuple):
    input: float
    output: float
    cached_input: float
    cache_write: float
    per_call: float


def rates(price: Price) -> Rates:
    """With the defaults of those that are left out."""
    read = price.input if price.cached_input is None else price.cached_input
    write = _USUAL_CACHE_WRITE * price.input if price.cache_write is None else price.cache_write
    return Rates(price.input, price.output, read, write, price.per_call or 0)


def cost(price: Price, *, prompt: float, completion: float, cached: float = 0, cache_writes: float = 0) -> float:
    """`cached` is the part of `prompt` that the server read from its cache, and `cache_writes` what it wrote there."""
    at, read = rates(price), min(cached, prompt)
    written = min(cache_writes, prompt - read)
    of_prompt = (prompt - read - written) * at.input + read * at.cached_input + written * at.cache_write
    return (of_prompt + completion * at.output) / 1e6


def _dearest(price: Price, *, prompt: float, completion: float) -> float:
    at = rates(price)
    return (prompt * max(at.input, at.cached_input, at.cache_write) + completion * at.output) / 1e6


def in_a_batch(price: Price) -> Price:
    """Half of each rate."""
    return Price(**{name: rate / 2 for name, rate in price.model_dump(exclude_none=True).items()})


def billed(price: Price, reply: Reply) -> float | None:
    """None if the server did not count the tokens."""
    if price.per_call:
        return price.per_call
    if reply.prompt_tokens is None or reply.completion_tokens is None:
        return 0.0 if price == FREE else None
    return cost(
        price,
        prompt=reply.prompt_tokens,
        completion=reply.completion_tokens,
        cached=reply.cached_tokens or 0,
        cache_writes=reply.cache_write_tokens,
    )


def most_it_can_cost(price: Price, request: Request) -> float:
    """A true ceiling: no token is shorter than a byte, and every priced call has a length limit."""
    of_tokens = _dearest(price, prompt=_most_prompt_tokens(request), completion=request.sampling.max_tokens or 0)
    return price.per_call or of_tokens


def most_an_attempt_can_cost(price: Price, request: Request) -> float:
    """The call, and one probe of its prompt."""
    probe = _most_prompt_tokens(request) + PROBE_BYTES
    return most_it_can_cost(price, request) + _dearest(price, prompt=probe, completion=1)


def _most_prompt_tokens(request: Request) -> int:
    """A schema or a list of tools among the parameters is billed as part of the prompt."""
    messages = sum(each.size + _TOKENS_AROUND_A_MESSAGE for each in request.prompt)
    return _TOKENS_OF_PREAMBLE + messages + len(request.sampling.parameters.encode())


@dataclass
class UnbookedCost:
    """The cost of calls that are yet to be booked to an audit: a launch's trial calls, or one attempt and its probe.

    `price` is that of the model whose turn it is.
    """

    budget: float | None = None
    price: Price | None = None
    spent: float = 0
    maybe_spent: float = 0

    def admit(self, request: Request) -> None:
        if (
            self.budget
            and self.price
            and self.spent + self.maybe_spent + most_it_can_cost(self.price, request) > self.budget
        ):
            raise InputError(
                f"{dollars(self.budget)} may not cover one trial call to each model; raise it.", field="budget"
            )

    def charge(self, request: Request, reply: Reply | None) -> None:
        """None stands for a call that the server may have carried out without an answer."""
        if self.price is None:
            return
        if reply and (bill := billed(self.price, reply)) is not None:
            self.spent += bill
        else:
            self.maybe_spent += most_it_can_cost(self.price, request)


def dollars(amount: float | None) -> str:
    """An unknown amount is never shown as nothing, nor a small one."""
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def over_budget(step: Literal["call", "batch"], budget: float | None) -> str:
    """The reason for a pause, or its first sentence."""
    return f"{_OVER_BUDGET.format(step)}{dollars(budget)}; resume with a larger one."


def is_over_budget(reason: str | None) -> bool:
    """Only the opening counts, since the rest of a reason may quote a server."""
    return (reason or "").startswith((_OVER_BUDGET.format("call"), _OVER_BUDGET.format("batch")))


def spend(spent: float | None, maybe_spent: float) -> str:
    """What an audit has cost, as a range if some of its calls came without a bill."""
    if spent is None or dollars(spent) == dollars(spent + maybe_spent):
        return dollars(spent)
    return f"{dollars(spent)} to {dollars(spent + maybe_spent)}"
