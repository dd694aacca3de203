"""What calls cost, in US dollars."""

from dataclasses import dataclass

from samework.domain.calls import Reply, Request
from samework.domain.errors import InputError
from samework.domain.spec import Price

FREE = Price(input=0, output=0)
# A chat template wraps each message in a few tokens, and some add a preamble of their own.
_TOKENS_AROUND_A_MESSAGE = 8
_TOKENS_OF_PREAMBLE = 64


def cost(price: Price, *, prompt: float, completion: float, cached: float = 0) -> float:
    """`cached` is the part of `prompt` that the server had seen before."""
    cached = min(cached, prompt)
    cached_price = price.input if price.cached_input is None else price.cached_input
    return ((prompt - cached) * price.input + cached * cached_price + completion * price.output) / 1e6


def billed(price: Price, reply: Reply) -> float | None:
    """None if the server did not count the tokens."""
    if reply.prompt_tokens is None or reply.completion_tokens is None:
        return 0.0 if price == FREE else None
    return cost(price, prompt=reply.prompt_tokens, completion=reply.completion_tokens, cached=reply.cached_tokens or 0)


def most_it_can_cost(price: Price, request: Request) -> float:
    """A true ceiling: no token is shorter than a byte, and every priced call has a length limit."""
    prompt = sum(len(message.content.encode()) + _TOKENS_AROUND_A_MESSAGE for message in request.prompt)
    return cost(price, prompt=prompt + _TOKENS_OF_PREAMBLE, completion=request.sampling.max_tokens or 0)


@dataclass
class Tab:
    """The cost of a launch's trial calls, which come before there is an audit to book them to.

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
