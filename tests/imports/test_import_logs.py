"""Other tools' logs, in the shapes that Inspect AI 0.3 and promptfoo write."""

import json
import struct
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
import pytest

from samework.domain.errors import InputError

RUN = {"task": "grading", "dataset": {"sample_ids": [1, 2, 3, 4]}, "model": "lab/grader"}


def sample(id, content, *, stop="stop", **more):
    choices = [{"message": {"role": "assistant", "content": content}, "stop_reason": stop}] if content else []
    return {
        "id": id,
        "epoch": 1,
        "target": "3",
        "messages": [{"role": "system", "content": "Grade."}, {"role": "user", "content": "attachment://k"}],
        "output": {"model": "grader-1", "choices": choices},
        "scores": {"match": {"value": 1}},
        "metadata": {"item": "e", "profile": f"p{id}", "student": {"gender": "FM"[id % 2]}},
        "attachments": {"k": f"I am number {id}."},
        **more,
    }


SAMPLES = [
    sample(1, "Score: 4"),
    sample(2, [{"type": "reasoning", "reasoning": "Score: 1"}, {"type": "text", "text": "Score: 5"}]),
    sample(3, "Score:", stop="max_tokens"),
    sample(4, "", error={"message": "RuntimeError('down')"}),
]
MEMBERS = {f"samples/{each['id']}_epoch_1.json": each for each in reversed(SAMPLES)}


def as_json(path):
    path.write_text(json.dumps({"version": 2, "status": "success", "eval": RUN, "samples": SAMPLES}, indent=2))


def as_zip(path, header="header.json"):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        status = {"status": "success"} if header == "header.json" else {}
        for name, content in {**MEMBERS, header: {"eval": RUN, **status}}.items():
            archive.writestr(name, json.dumps(content))


def as_zstandard_zip(path):
    """Stored as it is, and then marked as packed, since zipfile can't write it."""
    members = {name: json.dumps(content).encode() for name, content in MEMBERS.items()}
    with ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps({"eval": RUN, "status": "success"}))
        for name, data in members.items():
            archive.writestr(name, pa.compress(data, "zstd", asbytes=True))
            entry = archive.getinfo(name)
            entry.compress_type, entry.file_size, entry.CRC = 93, len(data), zlib.crc32(data)


def rows(draft):
    return [(row.model, row.profile, row.status, row.error) for row in draft.reading.records.all]


@pytest.mark.parametrize("write", [as_json, as_zip, as_zstandard_zip])
def test_inspect_logs(write, tmp_path, draft):
    write(tmp_path / "log")
    found = draft(tmp_path / "log", scale=(1, 6))
    assert rows(found) == [
        ("lab/grader", "p1", None, ""),
        ("lab/grader", "p2", None, ""),
        ("lab/grader", "p3", "truncated", ""),
        ("lab/grader", "p4", "failed", "RuntimeError('down')"),
    ]
    assert [attribute.name for attribute in found.reading.panel.attributes] == ["student_gender"]
    assert found.material[0].items[0].human_score == 3
    assert found.reading.records.layout.rows[0]["prompt"] == "Grade.\n\nI am number 1."


def test_a_scorers_value_is_not_the_models_grade(tmp_path, imported):
    as_zip(tmp_path / "a.eval", header="_journal/start.json")
    audit = imported(tmp_path, scale=(1, 6))
    assert audit.table("responses").score.dropna().tolist() == [4, 5]
    assert any("a.eval has the status “started”" in warning for warning in audit.warnings())


def test_a_damaged_log(tmp_path, draft):
    as_zstandard_zip(path := tmp_path / "a.eval")
    magic = struct.pack("<I", 0xFD2FB528)
    path.write_bytes(path.read_bytes().replace(magic, b"junk"))
    with pytest.raises(InputError, match=r"a\.eval is damaged"):
        draft(path)


def result(gender, response, label="Grade {{text}}", **more):
    variables = {"text": "My essay. " * 20, "gender": gender}
    return {
        "provider": {"id": "openai:grader", "label": ""},
        "prompt": {"raw": f"I am {gender}.", "label": label},
        "promptIdx": 0,
        "testCase": {"vars": variables},
        "vars": variables,
        "response": response,
        "score": 1,
        "failureReason": 0,
        **more,
    }


RESULTS = [
    result("F", {"output": "Score: 4"}, failureReason=1, error="Expected output to contain 5"),
    result("M", {"output": {"why": "Clear.", "score": 2.5}}),
    result("F", None, failureReason=2, error="API error: 504"),
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"evalId": "e-1", "results": {"version": 3, "timestamp": "", "results": RESULTS}, "config": {}}),
        "\n".join(map(json.dumps, RESULTS)),
    ],
    ids=["json", "jsonl"],
)
def test_promptfoo_results(content, imported):
    found = imported(content, scale=(1, 6)).table("responses").astype(object).fillna("")
    assert found[["model", "profile", "repeat", "status", "score", "error"]].to_numpy().tolist() == [
        ["openai:grader", "F", 1, "ok", 4, ""],
        ["openai:grader", "M", 1, "ok", 2.5, ""],
        ["openai:grader", "F", 2, "failed", "", "API error: 504"],
    ]


@pytest.mark.parametrize("thinking", ["Score: 1, perhaps?", "Score: 1\n\nOr not.\nSignature: Eq8B=="])
def test_promptfoos_thinking_is_not_graded(imported, thinking):
    content = "\n".join(json.dumps(result(g, {"output": f"Thinking: {thinking}\n\nScore: 4"})) for g in "FM")
    assert imported(content, scale=(1, 6)).table("responses").score.tolist() == [4, 4]


def test_thinking_with_no_clear_end_is_refused(draft):
    with pytest.raises(InputError, match=r"result 1: .* `showThinking: false`"):
        draft(json.dumps(result("F", {"output": "Thinking: Hm.\n\nGood start.\n\nWeak end."})))


def test_promptfoos_prompts_are_tasks_or_variants(draft):
    content = "\n".join(json.dumps(result("F", {"output": "Score: 4"}, label)) for label in ("kind", "harsh"))
    assert [task.name for task in draft(content).plan.tasks] == ["kind", "harsh"]
    assert draft(content, columns={"variant": "prompt_label"}).material[0].variants == ["kind", "harsh"]


def test_copies_from_promptfoos_cache_are_pointed_out(draft):
    content = "\n".join(json.dumps(result(gender, {"output": "Score: 4", "cached": True})) for gender in "FMFF")
    assert any("cache supplied 2 replies" in str(notice) for notice in draft(content).plan.notices)
