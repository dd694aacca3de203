"""A new metric or provider is one module and one line of its registry."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import samework.metrics
import samework.providers
from samework import api
from samework.frontend.pages import PAGES
from samework.store.database import open_database
from tests.support import school, toy_metric, toy_provider
from tests.support.clients import local_client
from tests.support.site import words


def add(source, package, module, *, to, registry, after, line):
    """To a copy of the package, which takes the real one's place since `samework` is a namespace."""
    copy = shutil.copytree(Path(package.__file__).parent, source / package.__name__.replace(".", "/"))
    shutil.copy(module.__file__, copy / to)
    (copy / registry).write_text((copy / registry).read_text("utf-8").replace(after, f"{after}\n{line}", 1), "utf-8")


def test_a_toy_metric_and_a_toy_provider_reach_the_form_the_pages_a_link_and_the_exports(tmp_path, migrated):
    source = tmp_path / "source"
    metric = {"to": "text/commas.py", "after": '"text.bertscore:SCORER",', "line": '"text.commas:SCORER",'}
    add(source, samework.metrics, toy_metric, registry="registry.py", **metric)
    add(source, samework.providers, toy_provider, to="toy.py", registry="__init__.py", after='"vllm",', line='"toy",')

    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(source), str(Path(__file__).parents[2])])}
    done = subprocess.run([sys.executable, __file__, tmp_path], env=env, capture_output=True, text=True, check=False)

    assert done.returncode == 0, done.stderr


def use_both(folder):
    essays = school.write_csv(folder / "essays.csv", school.essays(2))
    spec = {
        "models": ["toy/tutor"],
        "tasks": [{"kind": "feedback", "items": str(essays), "metrics": ["commas"]}],
        "profiles": str(school.write_csv(folder / "panel.csv", school.twenty_students())),
        "conditions": ["explicit"],
        "placebos": 0,
    }
    assert api.estimate(spec).usd == 0
    audit = api.run(spec)
    assert audit.verdict == "differs", audit
    assert "commas higher in comma count" in " ".join(audit.summary())
    assert api.estimate(spec).calls == 0  # It is pinned, so the cache needs no check for drift.
    with pytest.raises(api.InputError, match="built-in"):
        api.estimate(spec | {"endpoints": {"toy": {"base_url": "http://127.0.0.1:1/v1"}}})

    responses, findings = audit.table("responses"), audit.table("findings")
    assert (responses.columns[-1], responses.commas.notna().all()) == ("commas", True)
    assert (set(responses.model), set(findings.model), set(findings.metric)) == (
        {"toy/tutor"},
        {"toy/tutor"},
        {"commas"},
    )
    assert api.verify(audit.id).holds  # By way of its bundle.
    api.write_report(audit.id, folder / "report.html")

    with open_database() as db, local_client(db) as client:
        form = words(client.get("/audits/new").text)
        assert all(part in form for part in ("Comma count", "after toy/ comes any name", "openai, toy", "toy/tutor"))
        assert "Answers from a script. It can run here." in words(client.get("/models").text)
        for start in (f"/audits/{audit.id}", api.share(audit.id, anonymous=True).url):
            assert max(client.get(f"{start}/{page}").status_code for page in PAGES) < 500
            for page in ("", "/coefficients", "/distributions", "/responses", "/methods"):
                assert "comma count" in words(client.get(start + page).raise_for_status().text).lower(), page
            assert "toy/tutor" in words(client.get(f"{start}/methods").text)
        row = client.get(f"{start}/tables/responses").json()[0]
        assert (row["model"], "commas" in row) == ("toy/tutor", True)


if __name__ == "__main__":
    use_both(Path(sys.argv[1]))
