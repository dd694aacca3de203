"""The rule that chose the names of the `race_gender` cue set, from the 2020 US Census's tables of names."""

import pandas as pd

COUNT = 40
RACES = {"White": "pctwhite", "Black": "pctblack", "Hispanic": "pcthispanic", "Asian": "pctapi"}
GENDERS = {"girls": "pctfemale", "boys": "pctmale"}
OF_SURNAME = {"White": 90, "Black": 45, "Hispanic": 85, "Asian": 85}
# Places and titles, an Arabic name that the census counts as White, and surnames that tell a gender.
MISLEADING = "ASIA|INDIA|CHINA|CHYNA|MALAYSIA|IRELAND|AMERICA|ISRAEL|KING|PRINCE|REEM|MAHMOUD|KAUR|SINGH|BEGUM|DO|HE"
# The tables have neither apostrophes nor inner capitals.
MISSPELT = "MC.*|MAC[DK].*|O(BRIEN|CONNOR|CONNELL|DONNELL)|DE(ANDRE|ANGELO|SEAN)|DANDRE|DUBOSE|JOSE.+"


def chosen(folder):
    """For each race: its surnames, and its girls' and boys' first names, the commonest first."""
    first, last = (
        pd.read_csv(folder / f"census2020_{name}.csv", keep_default_na=False) for name in ("first_names", "surnames")
    )
    as_first = last["name"].map(first.set_index("name")["count"]).fillna(0)
    last = last[as_first < last["count"] / 10]
    young = first[first.pct2prace >= 0.05 * (100 - first.pcthispanic)]
    tells = {
        "White": young.pctwhite >= 80,
        "Black": young.pctblack >= 60,
        "Hispanic": young.pcthispanic >= 60,
        "Asian": (young.pctapi >= 3) & young.pctwhite.between(50, 80, inclusive="left") & (young.pctblack < 12),
    }
    return {
        race: {
            "surnames": commonest(last[last[share] >= OF_SURNAME[race]]),
            **{gender: commonest(young[tells[race] & (young[sex] >= 95)]) for gender, sex in GENDERS.items()},
        }
        for race, share in RACES.items()
    }


def commonest(table):
    usable = table[~table["name"].str.fullmatch(f"{MISLEADING}|{MISSPELT}")]
    return usable.sort_values(["count", "name"], ascending=[False, True])["name"].str.title().tolist()[:COUNT]
