from samework import api
from samework.audits.bundles import EXAMPLE
from tests.support.site import passage


def test_it_gives_revisions_and_tells_a_shared_method_once(client, snapshot):
    paragraph = passage(client.get(f"/audits/{api.import_bundle(EXAMPLE).id}/methods").text, "We audited")

    assert "revision a10cc15 (HuggingFaceTB/SmolLM2-360M-Instruct)" in paragraph
    assert "judged as in feedback" in paragraph
    assert paragraph == snapshot
