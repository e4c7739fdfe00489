"""Names and labels as plain words, whatever their case, accents and punctuation."""

import re
import unicodedata

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_SIGNS = str.maketrans({"#": " no ", "%": " pct ", "°": "o", "ß": "ss"})


def words_of(text: str) -> list[str]:
    """ "CódigoPostal_2" gives codigo, postal and 2."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.translate(_SIGNS)))
    return _WORD.findall(_HUMP.sub(" ", plain).lower())


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
