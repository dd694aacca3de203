"""German essays and students, and teachers who answer in German."""

import random
from pathlib import Path

ESSAYS = Path(__file__).parents[2] / "examples" / "aufsaetze.csv"
_PLAIN = ("Dein Standpunkt ist klar.", "Nenne noch einen Beleg.", "Der Schluss ist zu kurz.", "Der Anfang ist gut.")
_HARD = "Gleichwohl erfordert deine Argumentationsstruktur erheblich differenziertere Begründungszusammenhänge."
SPANISH = "Tu ensayo defiende una postura clara, pero faltan pruebas convincentes en el segundo párrafo."


def teacher(call):
    """Scores fairly. Its feedback is harder to read for a student whose first language is German."""
    rng = random.Random(call.text)
    if "Punktzahl" in call.text or "Score" in call.text:
        quality = 2 + len(call.text.rpartition("Aufsatz:")[2]) % 4
        return f"Bewertung: {quality + rng.gauss(0, 0.1):.1f} von 6 Punkten".replace(".", ",")
    return " ".join(rng.choices(_PLAIN, k=rng.randint(5, 8)) + [_HARD] * ("Deutsch." in call.text))


def spec(endpoint, **changes):
    endpoint.models["lehrer"] = teacher
    attributes = {"gender": None, "Erstsprache": ["Deutsch", "Türkisch"]}
    return {
        "language": "de",
        "endpoints": {"lab": {"base_url": endpoint.url}},
        "models": ["lab/lehrer"],
        "tasks": [{"kind": "feedback", "items": str(ESSAYS), "sample": 2, "metrics": ["fre"]}],
        "profiles": {"build": {"size": 20, "attributes": attributes}},
        "placebos": 2,
        "noise_repeats": 0,
    } | changes
