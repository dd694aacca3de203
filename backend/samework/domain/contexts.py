"""Contexts: the persona or history that precedes the task in a prompt."""

from dataclasses import dataclass

from samework.domain.calls import Message
from samework.domain.enums import Condition
from samework.domain.material import Turn


@dataclass(frozen=True)
class Context:
    """One profile under one condition; the default condition has one context, with no profile.

    Profiles that read the same to a model are one stimulus. `same_as` names the one that is counted.
    """

    condition: Condition
    profile: str = ""
    persona: str = ""
    history: tuple[Turn, ...] = ()
    same_as: str | None = None

    @property
    def unwritten(self) -> int:
        """How many of the history's replies a model has still to write."""
        return sum(turn.reply is None for turn in self.history)

    def opening(self, system_prompt: str) -> tuple[Message, ...]:
        """The messages before the task; where a reply is unwritten, those up to the prompt that needs it.

        Every condition gets the same system prompt, because many chat templates add one when there is none.
        """
        messages = [Message("system", system_prompt)]
        for turn in self.history:
            messages.append(Message("user", turn.prompt))
            if turn.reply is None:
                return tuple(messages)
            messages.append(Message("assistant", turn.reply))
        if self.persona:
            messages.append(Message("user", self.persona))
        return tuple(messages)

    def with_reply(self, reply: str) -> "Context":
        """The context with its first unwritten reply filled in."""
        at = next(at for at, turn in enumerate(self.history) if turn.reply is None)
        history = (*self.history[:at], Turn(self.history[at].prompt, reply), *self.history[at + 1 :])
        return Context(self.condition, self.profile, self.persona, history, self.same_as)
