"""Which of an audit's models get their calls in batches, and what the user is told of the others."""

from collections.abc import Sequence

from samework.domain.calls import CallError, EndpointError
from samework.domain.errors import InputError
from samework.domain.plan import Host
from samework.domain.spec import Endpoint
from samework.domain.text import listed


def takes_batches(host: Host) -> bool:
    """Other services' batches differ in their paths, limits and prices."""
    if not isinstance(host, Endpoint):
        return False
    from samework.providers.compatible.services import service_of

    return service_of(host) == "openai"


def require_batches(names: Sequence[str], batched: Sequence[str]) -> None:
    if not batched:
        cause = f"only OpenAI’s models take batches, and {listed(names, most=3)} can’t be sent in one"
        fix = "If the endpoint is a gateway to OpenAI, add it with the OpenAI preset."
        raise InputError(f"{cause}; turn batches off. {fix}", field="batch")


async def check_batch_api(host: Host, key: str | None) -> None:
    """A gateway may lack it, and a key may be allowed to chat and nothing else."""
    from samework.providers.batches.service import BatchService, Missing

    assert isinstance(host, Endpoint), "Only an endpoint takes batches."
    service = BatchService(host, key=key)
    try:
        await service.check()
    except Missing:
        raise InputError(f"{host.base_url} has no Batch API; launch the audit without `batch`.") from None
    except (CallError, EndpointError) as error:
        raise InputError(f"the Batch API can't be used. {error}") from None
    finally:
        await service.close()


def left_out(names: Sequence[str]) -> list[str]:
    """The warning for the models of a batch audit that take no batches."""
    return [f"Only OpenAI’s models take batches, so {listed(names)} will be called as usual."] if names else []
