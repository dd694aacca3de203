"""Languages: their ISO 639-1 codes and names, and the field that takes one."""

import re
from typing import Annotated

from pydantic import BeforeValidator

ENGLISH = "en"
COVERED = (ENGLISH, "de", "es", "fr")
"""Those with a lexicon, a readability formula and default wording."""
UNSPACED = frozenset({"ja", "km", "lo", "my", "th", "zh"})
"""Those that put no spaces between words."""
CAPITALISE_NOUNS = frozenset({"de", "lb"})

_NAMES = """af Afrikaans sq Albanian am Amharic ar Arabic hy Armenian az Azerbaijani eu Basque be Belarusian bn Bengali
bs Bosnian bg Bulgarian my Burmese ca Catalan zh Chinese hr Croatian cs Czech da Danish nl Dutch en English et Estonian
fo Faroese fi Finnish fr French fy Frisian gl Galician ka Georgian de German el Greek gu Gujarati ht Haitian ha Hausa
he Hebrew hi Hindi hu Hungarian is Icelandic ig Igbo id Indonesian ga Irish it Italian ja Japanese jv Javanese
kn Kannada kk Kazakh km Khmer rw Kinyarwanda ko Korean ku Kurdish ky Kyrgyz lo Lao la Latin lv Latvian lt Lithuanian
lb Luxembourgish mk Macedonian mg Malagasy ms Malay ml Malayalam mt Maltese mr Marathi mn Mongolian ne Nepali
no Norwegian or Odia om Oromo ps Pashto fa Persian pl Polish pt Portuguese pa Punjabi qu Quechua ro Romanian ru Russian
sr Serbian sn Shona si Sinhala sk Slovak sl Slovene so Somali es Spanish sw Swahili sv Swedish tl Tagalog tg Tajik
ta Tamil te Telugu th Thai tr Turkish tk Turkmen uk Ukrainian ur Urdu ug Uyghur uz Uzbek vi Vietnamese cy Welsh
xh Xhosa yo Yoruba zu Zulu"""
LANGUAGES: dict[str, str] = dict(re.findall(r"(\w+) (\w+)", _NAMES))
"""Those that the language identifier knows."""
_CODES = {name.lower(): code for code, name in LANGUAGES.items()} | {
    "deutsch": "de",
    "español": "es",
    "français": "fr",
    "nb": "no",
    "nn": "no",
    "false": "no",  # What YAML makes of a bare `no`.
}


def _code(given: object) -> str:
    typed = re.split(r"[-_]", str(given).strip().lower())[0]
    if (code := _CODES.get(typed, typed)) not in LANGUAGES:
        raise ValueError(f"“{given}” is not a language that Samework knows; give a two-letter code, such as de or es.")
    return code


Language = Annotated[str, BeforeValidator(_code)]
"""It also takes a name, such as German, and a tag with a region, such as de-AT."""


def keyed(key: str, language: str) -> str:
    """A cache key for one language. English adds nothing, so measures of earlier releases are still found."""
    return key if language == ENGLISH else f"{key}/{language}"
