"""The manual covers the public interface, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
import typer.main

from samework import api
from samework.audits.tables import TABLES
from samework.cli import app
from samework.domain.spec import Spec
from samework.domain.spec_io import sections_in
from samework.web.app import create_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def commands(command, words="samework"):
    for name, below in getattr(command, "commands", {}).items():
        yield f"{words} {name}"
        yield from (param.opts[0] for param in below.params if param.opts[0].startswith("--"))
        yield from commands(below, f"{words} {name}")


def sections(root):
    yield root
    for field in root.model_fields.values():
        yield from (deeper for below in sections_in(field.annotation) for deeper in sections(below))


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_public_name_is_documented(db):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "backend").rglob("*.py"))
    names = {
        *commands(typer.main.get_command(app)),
        *(f"`{field}`" for section in sections(Spec) for field in section.model_fields),
        *(f"`{table}`" for table in TABLES),
        *create_app(db).openapi()["paths"],
        *re.findall(r"SAMEWORK_[A-Z_]+", source),
        *api.__all__,
    }
    assert sorted(name for name in names if name not in MANUAL) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_benchmarks_that_it_names_exist():
    named = set(re.findall(r"python (?:-m )?benchmarks[./]([a-z_]+)", MANUAL))
    assert len(named) > 5
    assert named <= {path.stem for path in (ROOT / "benchmarks").iterdir()}


def test_the_architecture_page_names_paths_that_exist():
    paths = re.findall(r"`([\w.-]+/[\w./-]*)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    roots = [ROOT, *ROOT.glob("*/samework")]
    assert len(paths) > 50
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
