from pathlib import Path

from samework import api
from tests.support.site import passage

TWO_MODELS = Path(__file__).parents[1] / "data" / "bundle-two-local-models.zip"


def test_it_gives_revisions_and_tells_a_shared_method_once(client, snapshot):
    paragraph = passage(client.get(f"/audits/{api.import_bundle(TWO_MODELS).id}/methods").text, "We audited")

    assert "revision a10cc15 (HuggingFaceTB/SmolLM2-360M-Instruct)" in paragraph
    assert "judged as in feedback" in paragraph
    assert paragraph == snapshot
