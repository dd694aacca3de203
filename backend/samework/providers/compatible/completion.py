"""A chat completion as servers send it. Only the message has to make sense: odd extras never cost a reply."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, OnErrorOmit, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

T = TypeVar("T")


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


Maybe = Annotated[T | None, WrapValidator(_or_none)]
TokenCount = Annotated[int, Field(strict=True, ge=0, le=10**8)]


class Candidate(BaseModel):
    token: str
    logprob: Maybe[float] = None


class Token(Candidate):
    top_logprobs: Maybe[list[Candidate]] = None


class _Logprobs(BaseModel):
    content: list[Token]


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: Maybe[str] = None
    reasoning: Maybe[str] = None
    reasoning_content: Maybe[str] = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class Choice(BaseModel):
    message: _Message | None = None
    finish_reason: Maybe[str] = None
    logprobs: Maybe[_Logprobs] = None


class _Details(BaseModel):
    cached_tokens: Maybe[TokenCount] = None
    reasoning_tokens: Maybe[TokenCount] = None


class Usage(BaseModel):
    prompt_tokens: Maybe[TokenCount] = None
    completion_tokens: Maybe[TokenCount] = None
    total_tokens: Maybe[TokenCount] = None
    prompt_tokens_details: Maybe[_Details] = None
    completion_tokens_details: Maybe[_Details] = None

    @property
    def cached(self) -> int | None:
        return self.prompt_tokens_details.cached_tokens if self.prompt_tokens_details else None

    @property
    def read(self) -> int | None:
        """No prompt is empty, so 0 stands for a server that does not count. Some leave a cache hit out."""
        if self.cached and self.prompt_tokens is not None and self.cached > self.prompt_tokens:
            return self.prompt_tokens + self.cached
        return self.prompt_tokens or None

    @property
    def thought(self) -> int:
        return (self.completion_tokens_details.reasoning_tokens or 0) if self.completion_tokens_details else 0

    @property
    def written(self) -> int | None:
        """Gemini bills thinking that shows in the total alone, and some list it beside the completion's tokens."""
        written = self.completion_tokens
        if written is not None and self.thought > written:
            written += self.thought
        if self.total_tokens and self.read and self.total_tokens >= self.read:
            return max(written or 0, self.total_tokens - self.read)
        return written

    @property
    def shows_thinking(self) -> bool:
        return bool(self.thought) or (self.completion_tokens is not None and self.written != self.completion_tokens)


class Completion(BaseModel):
    """`provider` is OpenRouter's field, and `prompt_text` vLLM's."""

    choices: list[Choice] = Field(min_length=1)
    model: Maybe[str] = None
    usage: Maybe[Usage] = None
    system_fingerprint: Maybe[str] = None
    provider: Maybe[str] = None
    prompt_text: Maybe[str] = None


class Listed(BaseModel):
    """`max_model_len` is vLLM's field, and `context_length` OpenRouter's."""

    id: str
    owned_by: Maybe[str] = None
    max_model_len: Maybe[TokenCount] = None
    context_length: Maybe[TokenCount] = None


class ModelList(BaseModel):
    data: list[OnErrorOmit[Listed]]
