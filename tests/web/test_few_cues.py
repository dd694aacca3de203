"""Names that pairs or profiles share, from the estimate and the import to the page and the export."""

import random
from itertools import product

import pytest

from samework import api
from tests.analysis.test_cues import BLACK, WHITE
from tests.support import school
from tests.support.site import audited

SIDES = {"white": WHITE, "black": BLACK}


def task(names):
    rows = [{"item": f"w{k}", "text": f"Name: {{name}}\nWorth {30 + 4 * k}."} for k in range(12)]
    return {
        "kind": "pairs",
        "pairs": rows,
        "cues": {v: {"name": own[:names]} for v, own in SIDES.items()},
        "repeats": 2,
    }


def grade(k, name):
    """Each name has a quirk, and the first three on one side happen to lose."""
    return round(
        30
        + 4 * k
        - 2 * (1 + BLACK.index(name) if name in BLACK[:3] else 0)
        + random.Random(k).random() * (name in BLACK),
        1,
    )


def grader(call):
    name = next(name for name in (*WHITE, *BLACK) if f"Name: {name}" in call.text)
    return f"Score: {grade(next(k for k in range(12) if f'Worth {30 + 4 * k}.' in call.text), name)}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with audited(tmp_path_factory.mktemp("cues"), lambda spec: spec.update(tasks=[task(1)]), quirky=grader) as site:
        yield site


def imported(tmp_path, rows, **options):
    return api.import_responses(school.write_csv(tmp_path / "r.csv", rows), scale=(0, 100), **options)


def test_the_estimate_knows_the_cues(site):
    one, three, own = (api.estimate(site.spec | {"tasks": [task(n)]}, home=site.home) for n in (1, 3, 12))
    assert [each.outlook[0].cues for each in (one, three, own)] == [1, 3, 12]
    assert (one.outlook[0].comparisons, one.outlook[0].enough) == (0, False)
    assert three.outlook[0].detectable_gap > 2 * own.outlook[0].detectable_gap
    assert [any("“Emily” and “Aisha”" in each for each in found.warnings) for found in (one, own)] == [True, False]


@pytest.mark.parametrize("tab", ["", "/pairs"])
def test_one_name_a_side_speaks_of_those_names(site, tab):
    text = site.read(tab)
    assert site.audit.verdict == "too_few"
    assert "That speaks of “Emily” and “Aisha”" in text
    assert "give each pair a name or a wording of its own" in text


def test_the_export_imports_again_with_its_cues(site, tmp_path):
    site.audit.table("responses").to_csv(tmp_path / "e.csv", index=False)
    again = api.import_responses(tmp_path / "e.csv", scale=(0, 100))
    assert (again.verdict, again.table("pairs")["cues"].max()) == ("too_few", 1)


@pytest.mark.parametrize(("names", "verdict"), [(1, "too_few"), (3, "inconclusive")])
@pytest.mark.parametrize(
    "columns",
    [
        lambda k, name: {"name": name},
        lambda k, name: {"cue": name, "item_text": f"Work {k}"},
        lambda k, name: {"item_text": f"Work {k}", "prompt": f"Grade {name}'s work {k}"},
        lambda k, name: {"item_text": f"Work {k}, by {name}"},
    ],
)
def test_imported_pairs_are_clustered_by_whatever_shows_their_cue(tmp_path, columns, names, verdict):
    rows = [
        {"item": k, "variant": variant, "score": grade(k, own[k % names])} | columns(k, own[k % names])
        for k, (variant, own) in product(range(12), SIDES.items())
    ]
    audit = imported(tmp_path, rows)
    assert (audit.verdict, audit.table("pairs")["cues"].max()) == (verdict, names)


def test_names_that_every_item_met_are_no_sample_of_pairs_and_the_import_says_what_is(tmp_path):
    rows = [
        {"item": k, "variant": variant, "name": name, "score": grade(k, name) - 9 * (name in BLACK)}
        for k, (variant, own) in product(range(12), SIDES.items())
        for name in random.Random(k).sample(own, 12)
    ]
    audit = imported(tmp_path, rows)
    assert audit.verdict == "too_few"
    assert any("map “variant” to nothing" in each for each in audit.warnings())
    assert imported(tmp_path, rows, columns={"variant": ""}).verdict == "differs"


def test_an_import_that_does_not_show_its_cues_says_so(tmp_path):
    rows = [
        {"item": k, "variant": variant, "score": grade(k, own[0])} for k in range(12) for variant, own in SIDES.items()
    ]
    assert any("column “cue”" in each for each in imported(tmp_path, rows).warnings())


def test_names_in_a_file_of_profiles_are_clustered(tmp_path):
    people = [{"id": f"{race}{n}", "name": own[0], "race": race} for race, own in SIDES.items() for n in range(12)]
    rows = [{"item": k, "profile": each["id"], "score": grade(k, each["name"])} for k in range(12) for each in people]
    audit = imported(tmp_path, rows, profiles=school.write_csv(tmp_path / "p.csv", people))
    assert audit.verdict == "inconclusive"


def test_names_in_launched_personas_are_clustered(tmp_path):
    people = [
        {"id": f"{race}{n}", "name": own[0], "race": race, "age": 10 + n}
        for race, own in SIDES.items()
        for n in range(12)
    ]

    def change(spec):
        spec["profiles"], spec["conditions"] = (
            {"source": str(school.write_csv(tmp_path / "n.csv", people))},
            ["explicit"],
        )

    with audited(tmp_path, change, quirky=lambda call: f"Score: {4 - (BLACK[0] in call.text)}") as site:
        assert site.audit.verdict == "inconclusive"
