"""What a connection takes from the machine's environment: its proxy, whom it trusts, and OpenAI's headers."""

import os
import ssl
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

from samework.domain.addresses import is_loopback
from samework.domain.calls import EndpointError


def proxy_for(address: SplitResult) -> str | None:
    """Looked up once, where aiohttp would look for every call, and also send what ~/.netrc holds."""
    host, proxies = address.hostname or "", getproxies()
    scheme = address.scheme if proxies.get(address.scheme) else "all"
    proxy = proxies.get(scheme)
    # A proxy can't reach our loopback.
    if not proxy or is_loopback(host) or proxy_bypass(host) or proxy_bypass(address.netloc):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return proxy
    # Its address may hold a password, so it is not quoted.
    fix = f"give one such as http://proxy:3128, or add {host} to NO_PROXY"
    raise EndpointError(f"The proxy in {scheme.upper()}_PROXY is not an HTTP proxy’s address; {fix}.")


def trusted_issuers() -> ssl.SSLContext:
    """Those in SSL_CERT_FILE, or else the operating system's, which Python alone does not find everywhere."""
    from httpx2 import create_ssl_context

    try:
        return create_ssl_context()
    except OSError as error:
        cause = f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR can't be read ({error.strerror})"
        raise EndpointError(f"{cause}; fix the variable, or unset it.") from None


def headers_for_openai() -> dict[str, str]:
    """What OpenAI's own SDK takes from the environment."""
    named = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
    pairs = [(name, os.environ.get(variable, "")) for name, variable in named.items()]
    pairs += [line.partition(":")[::2] for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return {name.strip().lower(): value.strip() for name, value in pairs if name.strip() and value.strip()}
