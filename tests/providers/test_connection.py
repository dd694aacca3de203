"""Where a call goes, and what goes with it."""

import asyncio
import errno
import io
import json
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from samework.domain.calls import CallError, EndpointError
from samework.domain.errors import InputError
from samework.domain.spec import Endpoint
from samework.providers.compatible import sdk
from samework.providers.compatible.connection import Connection, proxy_for
from samework.providers.compatible.errors import Rejection
from tests.providers.asking import HI, KEY, PLAIN, Client, run
from tests.support.endpoint import FakeEndpoint, Raw, completion

PROXY = "http://proxy.invalid:3128"


@pytest.fixture(autouse=True)
def _no_proxies(monkeypatch):
    for scheme in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme.upper()}_PROXY", raising=False)


@pytest.mark.parametrize(
    ("url", "environment", "proxy"),
    [
        ("https://models.invalid/v1", {"HTTPS_PROXY": PROXY}, PROXY),
        ("https://models.invalid/v1", {"HTTP_PROXY": PROXY}, None),
        ("http://models.invalid/v1", {"ALL_PROXY": "proxy.invalid:3128"}, PROXY),
        ("http://gpu.lab.invalid:8001/v1", {"HTTP_PROXY": PROXY, "NO_PROXY": "other.invalid, .lab.invalid"}, None),
        ("http://gpu.invalid:8001/v1", {"HTTP_PROXY": PROXY, "NO_PROXY": "gpu.invalid:8001"}, None),
        ("http://[::1]:8001/v1", {"HTTP_PROXY": PROXY}, None),
        ("http://127.0.1.1:8001/v1", {"HTTP_PROXY": PROXY}, None),
    ],
)
def test_the_environment_chooses_the_proxy(monkeypatch, url, environment, proxy):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert proxy_for(urlsplit(url)) == proxy


def test_a_call_goes_through_its_proxy(endpoint, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", endpoint.url.removesuffix("/v1"))
    endpoint.pages["http://models.invalid/v1/models"] = Raw(200, {"data": []})
    connection = Connection(Endpoint(base_url="http://models.invalid/v1"), key=None)
    assert run(connection, lambda it: it.get("/models")) == {"data": []}


@pytest.mark.parametrize("proxy", ["socks5://user:secret@proxy.invalid:1080", "http://user:secret@proxy.invalid:port"])
def test_a_proxy_that_cannot_be_used_is_named_as_the_cause(monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(EndpointError, match="The proxy in ALL_PROXY") as raised:
        proxy_for(urlsplit("https://models.invalid/v1"))
    assert "secret" not in str(raised.value)


def test_a_call_that_its_proxy_never_passed_on_is_not_billed(endpoint, monkeypatch):
    """The fake endpoint plays the proxy, and refuses to open a tunnel."""
    monkeypatch.setenv("HTTPS_PROXY", endpoint.url.removesuffix("/v1"))
    client = Client(endpoint)
    client.host = Endpoint(base_url="https://models.invalid/v1")
    with pytest.raises(
        CallError, match=r"The proxy did not pass the call on to https://models.invalid/v1 \(501\)"
    ) as no:
        client.complete()
    endpoint.stop()
    with pytest.raises(CallError, match=r"The proxy for https://models\.invalid/v1 does not answer") as gone:
        client.complete()
    assert (no.value.maybe_billed, gone.value.maybe_billed) == (False, False)


def test_a_redirect_takes_neither_the_key_nor_the_essay_elsewhere(endpoint):
    elsewhere = FakeEndpoint(m=lambda call: "Score: 4")
    client = Client(endpoint, Raw(307, {}, {"location": f"{elsewhere.url}/chat/completions"}), key=KEY)
    with pytest.raises(EndpointError, match="redirects calls elsewhere"):
        client.complete()
    elsewhere.stop()
    assert elsewhere.calls == []


@pytest.mark.parametrize("key", [KEY, None])
def test_the_sdk_takes_nothing_from_the_environment_follows_no_redirect_and_tries_once(endpoint, monkeypatch, key):
    elsewhere, asked = FakeEndpoint(), []
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nX-Team: private Zoë")
    monkeypatch.setenv("OPENAI_BASE_URL", elsewhere.url)
    answers = [Raw(307, {}, {"location": f"{elsewhere.url}/batches"}), Raw(500, {})]
    elsewhere.pages["/v1/batches"] = endpoint.pages["/v1/batches"] = lambda sent: asked.append(sent) or answers.pop(0)

    async def list_batches():
        connection = Connection(Endpoint(base_url=endpoint.url), key=key)
        try:
            await sdk.client(connection, seconds=30).batches.list()
        finally:
            await connection.close()

    for status in (307, 500):
        with pytest.raises(Rejection) as raised:
            asyncio.run(list_batches())
        assert raised.value.status == status
    elsewhere.stop()
    assert [headers.get("authorization") for headers in asked] == [key and f"Bearer {key}"] * 2
    assert not [value for headers in asked for value in headers.values() if "private" in value]


def test_an_address_that_is_not_ascii_gets_the_usual_error(endpoint, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", endpoint.url.removesuffix("/v1"))
    client = Client(endpoint)
    client.host = Endpoint(base_url="http://☃.invalid/v1")
    endpoint.pages["http://xn--n3h.invalid/v1/models"] = Raw(401, {})
    with pytest.raises(InputError, match="refused access"):
        client.list_models()


def test_long_headers_cost_no_reply(endpoint):
    headers = {"content-security-policy": "x" * 20_000}
    assert Client(endpoint, Raw(200, completion("Score: 4").body, headers)).complete().text == "Score: 4"


def test_a_reply_that_ends_in_half_a_character_is_kept(endpoint):
    body = json.dumps(completion("Score: 4 @").body).encode().replace(b"@", "€".encode()[:2])
    assert Client(endpoint, Raw(200, body)).complete().text == "Score: 4 �"


def test_results_that_cannot_be_written_down_do_not_blame_the_connection(endpoint):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    connection = Connection(Endpoint(base_url=endpoint.url), key=None)
    with pytest.raises(CallError, match=r"can't be written to the data folder \(No space left on device\)"):
        run(connection, lambda it: it.send("GET", "/models", into=Full(), seconds=60))


def test_openai_gets_the_headers_that_its_variables_name(monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: a:b\nnonsense\nAuthorization: other")
    headers = Connection(Endpoint(preset="openai"), key=KEY)._headers("POST", "/chat/completions")
    assert (headers["openai-organization"], headers["x-team"]) == ("org-1", "a:b")
    assert (headers["authorization"], len(headers)) == (f"Bearer {KEY}", 5)


def test_a_cookie_is_not_sent_back(endpoint):
    client = Client(endpoint, Raw(200, completion("Score: 4").body, {"set-cookie": "who=you"}))
    client.host = Endpoint(base_url=endpoint.url.replace("127.0.0.1", "localhost"))
    assert client.in_turn(PLAIN, HI, HI) == ["Score: 4"] * 2
    assert "cookie" not in endpoint.calls[1].headers


def test_a_certificate_is_refused_until_its_issuer_is_named(endpoint, tmp_path, monkeypatch):
    pem = self_signed(tmp_path / "server.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    plain = endpoint._server.get_request

    def encrypted():
        connection, address = plain()
        return context.wrap_socket(connection, server_side=True), address

    monkeypatch.setattr(endpoint._server, "get_request", encrypted)
    client = Client(endpoint, "Score: 4")
    client.host = Endpoint(base_url=endpoint.url.replace("http:", "https:"))
    with pytest.raises(EndpointError, match="has a certificate that is not trusted"):
        client.complete()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(EndpointError, match="certificates in SSL_CERT_FILE or SSL_CERT_DIR can't be read"):
        client.complete()
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    assert client.complete().text == "Score: 4"


def self_signed(path):
    key, today = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "loopback")])
    valid = today - timedelta(days=1), today + timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    path.write_bytes(builder.sign(key, SHA256()).public_bytes(Encoding.PEM) + secret)
    return path
