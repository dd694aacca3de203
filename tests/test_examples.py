"""Every spec in `examples/` and in the manual is valid as it stands, and runs to its end when made small."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from samework import api

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
# What a page's fragment of a spec is laid over.
BASE = {
    "models": ["openai/gpt-6-luna"],
    "tasks": [{"kind": "scoring", "items": "starter:essays"}, {"kind": "feedback", "items": "starter:essays"}],
    "profiles": {"source": "starter:profiles"},
}


def specs():
    for path in sorted(EXAMPLES.glob("*.yaml")):
        yield pytest.param(path.read_text("utf-8"), id=path.name)
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        for k, block in enumerate(re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.DOTALL), 1):
            yield pytest.param(block, id=f"{page.name}-{k}")


def whole(text):
    spec = yaml.safe_load(text)
    spec = {"tasks": spec} if isinstance(spec, list) else spec
    only_pairs = all(task["kind"] == "pairs" for task in spec.get("tasks", BASE["tasks"]))
    return {name: part for name, part in BASE.items() if name != "profiles" or not only_pairs} | spec


def small(spec, endpoint):
    """On the loopback endpoint, with few trials and no neural metric."""
    cut = {name: part for name, part in spec.items() if name not in ("vllm", "prices", "parameters", "batch")}
    cut |= {"endpoints": {"lab": {"base_url": endpoint.url}}, "models": ["lab/any"], "placebos": 2, "noise_repeats": 1}
    cut |= {"topics": {"model": "words"}, "prices": {"lab/any": {"input": 1, "output": 1}}, "tasks": []}
    for task in spec["tasks"]:
        less = {"scoring": {}, "pairs": {"repeats": 2}}.get(task["kind"], {"metrics": ["words"]})
        if outcomes := task.get("outcomes"):
            less["outcomes"] = {name: {"judge": "lab/any"} if "judge" in o else o for name, o in outcomes.items()}
        cut["tasks"].append(task | less | {"sample": 2})
    if "profiles" in spec:
        cut["profiles"] = spec["profiles"] | {"sample": 3}
    return cut


def reply(call):
    if "<reply>" in call.text:
        return "No"
    if "Aufsatz" in call.text:
        return f"Punkte: {1 + len(call.text) % 5}\nDie These ist klar, und der Aufbau ist gut."
    if original := call.text.partition("rewritten text alone.\n\nThe text:\n")[2]:
        return f"{'Well' if 'casual' in call.text else 'So'}, {original}"
    return f"Score: {1 + len(call.text) % 5}\nGrade: B\nThe point is clear. Add one more fact."


@pytest.mark.parametrize("text", list(specs()))
def test_it_runs(text, spec, endpoint, tmp_path):
    endpoint.models["any"] = reply
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")

    def saved(spec):
        (folder / "spec.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
        return folder / "spec.yaml"

    if "<audit id>" in text:
        spec["tasks"][0]["sample"], spec["profiles"]["sample"] = 3, 6
        text = text.replace("<audit id>", api.run(spec).id)
    assert api.estimate(saved(whole(text))).calls > 0
    audit = api.run(saved(small(whole(text), endpoint)))
    assert (audit.state, set(audit.table("responses").status)) == ("done", {"ok"})
