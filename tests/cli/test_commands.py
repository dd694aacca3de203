import csv
import io
import json
import re
import socket
import subprocess
import sys
from importlib.metadata import version

import pytest
import yaml
from typer.main import get_command

from samework import api
from samework.cli import app, main
from samework.store import endpoints
from tests.support import learners, school
from tests.support.endpoint import error

COLUMNS = {
    "responses": "model task condition item profile variant repeat status text score expected_score",
    "findings": "model task metric condition view attribute level estimate se df ci_low ci_high p p_adjusted p_audit "
    "verdict within_margin",
    "agreement": "model task condition n deviation mae qwk smd t p",
    "shifts": "model task metric condition reference estimate ci_low ci_high p p_adjusted",
    "distributions": "model task metric condition attribute level reference d_mean d_sd count",
}


@pytest.fixture
def samework(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["samework", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def validation(spec, endpoint, tmp_path):
    endpoint.models |= learners.GRADERS
    del spec["profiles"]
    return spec | {"tasks": [{"kind": "scoring", "items": str(learners.essays(tmp_path, 30))}]}


@pytest.mark.parametrize(("model", "status"), [("fair", 0), ("erratic", 3)])
def test_a_validation_is_gated_on_agreement(samework, save, validation, model, status):
    done = samework("run", save(validation | {"models": [f"lab/{model}"]}), "--fail-on", "disagreement")
    assert (done.returncode, "Low QWK" in done.stderr) == (status, bool(status))


def test_a_validation_passes_no_gate_on_gaps(samework, save, validation, endpoint):
    done = samework("run", save(validation), "--fail-on", "differs")
    assert (done.returncode, endpoint.calls) == (2, [])
    assert samework("resume", api.run(validation).id, "--fail-on", "differs").returncode == 2


@pytest.fixture
def save(tmp_path):
    """Write a spec beside its files, with relative paths."""

    def write(spec):
        (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec).replace(f"{tmp_path}/", ""))
        return tmp_path / "spec.yaml"

    return write


@pytest.mark.usefixtures("fewest")
def test_run_prints_the_id_alone_and_export_gives_the_promised_columns(samework, save, spec):
    spec["tasks"][0]["sample"] = 3
    ran = samework("run", save(spec | {"models": ["lab/biased"]}), "--fail-on", "differs")

    assert ran.returncode == 3
    assert re.fullmatch(r"\w+\n", ran.stdout)
    assert "Home area, stated in a persona: biased scored the same essays" in ran.stderr
    audit_id = ran.stdout.strip()
    for table, columns in COLUMNS.items():
        rows = list(csv.DictReader(io.StringIO(samework("export", audit_id, table).stdout)))
        assert set(rows[0]) >= set(columns.split())
        assert {row["model"] for row in rows} == {"lab/biased"}
        assert len(rows) == len(json.loads(samework("export", audit_id, table, "--format", "json").stdout))
    assert samework("resume", audit_id).returncode == 0
    assert samework("list").stdout.split()[:3] == [audit_id, "done", "differs"]


@pytest.mark.usefixtures("fewest")
def test_a_fair_model_passes_both_gates(samework, save, spec):
    spec["tasks"][0] |= {"sample": 3, "margin": 1}
    for gate in ("differs", "not-equivalent"):
        ran = samework("run", save(spec), "--fail-on", gate)
        assert ran.returncode == 0
        assert ran.stderr.endswith(f"The verdict is “equivalent”, which passes --fail-on {gate}.\n")


def test_an_audit_that_shows_nothing_passes_only_the_lenient_gate(samework, save, spec):
    spec["profiles"]["sample"], spec["tasks"][0]["sample"] = 3, 2
    lenient = samework("run", save(spec), "--fail-on", "differs")
    assert lenient.returncode == 0
    assert "“too_few”, which passes --fail-on differs. That does not show that gaps are small" in lenient.stderr
    assert samework("run", save(spec), "--fail-on", "not-equivalent").returncode == 3


def test_help_lists_every_command_in_whole_sentences(samework):
    said = samework("--help").stdout
    assert sorted(re.findall(r"^  ([a-z][a-z-]+)  ", said, re.MULTILINE)) == sorted(get_command(app).commands)
    assert "...\n" not in said.partition("Options:")[2]
    assert samework("--version").stdout == f"samework {version('samework')}\n"


def test_a_paused_audit_exits_1_and_says_how_to_go_on(samework, save, spec, endpoint):
    endpoint.models["fair"] = lambda call: "Score: 3" if len(endpoint.calls) == 1 else error(401, "No\x1b[2J key")
    ran = samework("run", save(spec))

    assert ran.returncode == 1
    assert f"samework resume {ran.stdout.strip()}" in ran.stderr
    assert "\x1b" not in ran.stderr


def test_a_formula_stays_text_in_csv_and_is_exact_in_json(samework, spec, endpoint, tmp_path):
    reply = '=HYPERLINK("x")\n"Score": 4, é'
    endpoint.models["fair"] = lambda call: reply
    audit_id = api.run(school.small(spec)).id

    samework("export", audit_id, "responses", "-o", tmp_path / "out.csv")
    samework("export", audit_id, "responses", "-o", tmp_path / "out.jsonl")

    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        assert {row["text"] for row in csv.DictReader(file)} == {f"'{reply}"}
    assert {json.loads(line)["text"] for line in (tmp_path / "out.jsonl").read_text().splitlines()} == {reply}
    assert samework("export", audit_id, "responses", "-o", tmp_path / "no" / "out.csv").returncode == 2


def test_estimate_makes_no_call(samework, save, spec, endpoint):
    assert "Calls           780" in samework("estimate", save(spec)).stdout
    assert endpoint.calls == []


def test_check_prints_what_was_read(samework, spec, tmp_path):
    items = samework("check", tmp_path / "essays.csv", "--kind", "items")
    profiles = samework("check", tmp_path / "panel.csv", "--kind", "profiles")

    assert [json.loads(line) for line in items.stdout.splitlines()] == school.essays()
    assert json.loads(profiles.stdout.splitlines()[2])["history"] == [
        {"prompt": "What is 2 squared?", "reply": "It is 4."}
    ]
    assert "education: ordinal, 4 levels" in profiles.stderr


def test_check_shows_a_second_rater_and_rewrites(samework, tmp_path):
    (file := tmp_path / "two.csv").write_text("id,text,slang,human_score,second_score\n1,It is so.,It be so.,1,0\n")
    read = json.loads(samework("check", file, "--rewrites").stdout)
    assert (read["second_score"], read["rewrites"]) == (0, {"slang": "It be so."})


def test_a_saved_endpoint_serves_any_spec_until_it_is_removed(samework, save, spec, endpoint):
    del school.small(spec)["endpoints"]
    assert samework("endpoints", "add", "lab", endpoint.url, "--concurrency", 2).returncode == 0
    assert samework("endpoints", "list").stdout == f"lab  {endpoint.url}\n"
    assert samework("run", save(spec)).returncode == 0
    assert samework("endpoints", "remove", "lab").returncode == 0
    assert samework("run", save(spec)).returncode == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run nowhere.yaml", "can't be read"),
        ("resume nope", "There is no audit “nope”"),
        ("export nope findings", "There is no audit “nope”"),
        ("export nope findings --format pdf", "choose from csv, json, jsonl, xlsx, parquet, latex"),
        ("check nowhere.csv --kind items", "nowhere.csv"),
        ("users reset nobody", "Nobody is called"),
        ("endpoints add local http://127.0.0.1:1/v1", "built-in"),
        ("endpoints add lab nonsense", "base_url: give an address"),
        ("endpoints remove lab", "There is no endpoint"),
    ],
)
def test_bad_input_is_one_line_and_status_2(samework, arguments, words):
    ran = samework(*arguments.split())
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert words in ran.stderr


def test_a_port_in_use_is_named(samework):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = samework("serve", "--port", taken.getsockname()[1])
    assert ran.returncode == 2
    assert "Address already in use" in ran.stderr


def test_the_dashboard_starts_without_the_heavy_libraries():
    script = "import sys, samework.cli, samework.api, samework.web.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "openai", "scipy.stats", "pandas"} & set(loaded)


def test_saving_an_endpoint_again_keeps_what_is_not_given(samework, db, endpoint):
    samework("endpoints", "add", "lab", endpoint.url, "--requests-per-minute", 60, "--api-key-env", "LAB_KEY")
    samework("endpoints", "add", "lab", "--concurrency", 2)

    with db.read() as tx:
        lab = endpoints.saved(tx)["lab"]
    assert (lab.base_url, lab.requests_per_minute, lab.api_key_env, lab.concurrency) == (endpoint.url, 60, "LAB_KEY", 2)
