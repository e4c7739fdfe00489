"""The order of labels, where their words or numbers tell it. English, Spanish, French and German."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from clusterwidgets.data.words import word_set, words_of

# A label's place is that of its one grading word, times each word that strengthens, softens or negates it.
_GRADES = {
    -3: "terrible awful worst tiny pesimo pesima ungenugend",
    -2: "rarely seldom infrequent infrequently yearly annually raramente rara_vez casi_nunca rarement selten "
    "almost_never hardly_ever mangelhaft",
    -1: "disagree dissatisfied unsatisfied unlikely unimportant unhappy oppose difficult negative poor bad "
    "worse low lower small short few mild minor weak occasionally monthly below_average desacuerdo "
    "insatisfecho insatisfecha improbable dificil malo mala mal peor bajo baja pequeno pequena leve "
    "ocasionalmente pocas_veces mensual desaccord insatisfait insatisfaite difficile mauvais mauvaise "
    "faible bas basse petit petite leger legere occasionnellement unzufrieden unwichtig unwahrscheinlich "
    "schlecht niedrig gering klein leicht gelegentlich ausreichend monatlich lehne",
    0: "neutral undecided unsure not_sure uncertain indifferent fair average typical ok okay acceptable "
    "medium med mid middle midsize moderate normal intermediate same sometimes maybe indiferente neutro "
    "indeciso regular aceptable medio media mediano mediana moderado moderada a_veces algunas_veces neutre "
    "moyen moyenne passable modere moderee parfois quelquefois mittel mittelmassig massig teils manchmal "
    "befriedigend unentschieden",
    1: "agree satisfied likely important happy favor favour easy positive good high higher upper large big "
    "long many severe major strong often frequent frequently weekly acuerdo satisfecho satisfecha probable "
    "importante facil bueno buena bien alto alta grande grave severo a_menudo frecuentemente semanal accord "
    "satisfait satisfaite facile bon bonne eleve elevee haut haute fort forte grand souvent zustimmung "
    "zufrieden wichtig wahrscheinlich gut hoch gross schwer oft haufig wochentlich",
    0.5: "above_average",
    2.5: "better great usually almost_always daily mejor casi_siempre diario presque_toujours meistens "
    "taglich",
    3: "excellent best huge critical excelente excellente ausgezeichnet hervorragend",
    4: "outstanding",
    -9: "never none nunca ninguno ninguna jamais aucun aucune nie niemals keine",
    9: "always siempre toujours immer",
}
_FACTORS = {
    -2: "not_at_all nada pas_du_tout gar_nicht uberhaupt_nicht",
    -1: "not no pas nicht non",
    -0.5: "not_very not_too not_so poco peu wenig weniger",
    0.3: "slightly a_little little ligeramente un_poco un_peu legerement etwas",
    0.5: "somewhat rather partly tend algo parcialmente plutot eher teilweise",
    0.6: "moderately moderadamente moyennement",
    0.8: "fairly quite mostly bastante assez ziemlich",
    1.5: "very much a_lot extra muy mucho tres beaucoup sehr stark",
    2: "strongly extremely completely totally definitely totalmente completamente extremadamente tout_a_fait "
    "totalement extremement voll vollig ausserst",
}
_FILLERS = word_set("to of en de d e und ganz ich stimme trifft zu ab")
_BETWEEN = word_set("neither nor ni weder")
# Scales that are written whole, from least to most. A bar joins two spellings of one step.
_LADDERS = (
    "xxs xs s m l xl xxl xxxl",
    "l m h",
    "no maybe|sometimes|partly often|frequently yes|always",
    "none|ninguno|aucun primary|elementary|primaria|primarios|primaire|grundschule less_than_high_school "
    "secondary|high_school|secundaria|secundarios|secondaire|hauptschule bachillerato|realschule "
    "some_college|junior_college|abitur college|tertiary|university|universidad|superior|superieur "
    "bachelor|bachelors|grado|licenciatura|licence graduate|postgraduate|master|masters|posgrado "
    "doctor|doctorate|phd|ph_d|doctorado|doctorat|promotion",
)
_NON_ANSWERS = word_set(
    "don_t_know dont_know do_not_know dk n_a not_applicable no_answer no_opinion refused unknown "
    "prefer_not_to_say prefer_not_to_answer ns_nc ns nc no_sabe no_se no_contesta no_sabe_no_contesta "
    "no_aplica nsp ne_sait_pas je_ne_sais_pas sans_opinion sans_reponse weiss_nicht keine_angabe k_a"
)
_GRADE, _FACTOR = (
    {word: value for value, words in table.items() for word in words.split()} for table in (_GRADES, _FACTORS)
)
_STEPS = [
    {word: place for place, step in enumerate(each.split()) for word in step.split("|")} for each in _LADDERS
]

_AMOUNT = re.compile(r"\d+(?:[.,]\d+)*")
_BELOW = word_set("under below less fewer lower up lt menos menor hasta moins jusqu unter weniger bis")
_ABOVE = word_set("over above more older higher plus mas mayor uber mehr ab")
_JOINING = word_set("to than and or a de y o que entre between et ou als und oder von from")
_ROMAN = dict(zip(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii"), range(1, 9), strict=True))
MOST_STEPS = 30


def is_non_answer(label: Any) -> bool:
    """ "Don't know" has no place on a scale."""
    return isinstance(label, str) and "_".join(words_of(label)) in _NON_ANSWERS


@lru_cache(1024)
def scale_of(labels: frozenset[Any]) -> tuple[str, ...] | None:
    """Grading words or ranges, from least to most, without any non-answer."""
    texts = _answers(labels)
    words = _differing([words_of(text) for text in texts])
    ways: list[list[Any]] = [[steps.get("_".join(words_of(text))) for text in texts] for steps in _STEPS]
    for places in (*ways, [*map(_grade, map(words_of, texts))], [*map(_grade, words)]):
        if found := _sorted(texts, places):
            return found
    numbered = _numbered(texts)
    is_graded = sum(_grade(words_of(_AMOUNT.sub(" ", text))) is not None for text in texts) >= 2
    return numbered if numbered and is_graded else _ranges(texts)


def order_of(labels: Iterable[Any]) -> Sequence[Any] | None:
    """For labels that are known to have an order, a number in each will do, though it may be a mere code."""
    labels = frozenset(labels)
    return scale_of(labels) or _numbered(_answers(labels))


def _answers(labels: frozenset[Any]) -> list[str]:
    is_text = len(labels) <= MOST_STEPS and all(isinstance(label, str) for label in labels)
    return [label for label in labels if not is_non_answer(label)] if is_text else []


def _sorted(texts: list[str], places: Sequence[Any]) -> tuple[str, ...] | None:
    if not texts or None in places or len(set(places)) < len(places):
        return None
    return tuple(text for _, text in sorted(zip(places, texts, strict=True)))


def _differing(labels: list[list[str]]) -> list[list[str]]:
    """Without the words that all share, as in "low risk" and "high risk"."""
    shared = set.intersection(*map(set, labels)) if labels else set()
    return [[word for word in words if word not in shared] for words in labels]


def _grade(words: list[str]) -> float | None:
    if _BETWEEN.intersection(words):
        return 0
    grades, factors, at = [], [], 0
    while at < len(words):
        phrases = ("_".join(words[at : at + size]) for size in (3, 2, 1))
        phrase = next((each for each in phrases if each in _GRADE or each in _FACTOR), words[at])
        if phrase in _GRADE:
            grades.append(_GRADE[phrase])
        elif phrase in _FACTOR:
            factors.append(_FACTOR[phrase])
        elif phrase not in _FILLERS:
            return None
        at += phrase.count("_") + 1
    factor = math.prod(factors)
    if grades:
        # "Lower middle" lies between its two words.
        return factor * sum(grades) / len(grades)
    # By itself, "not" is as little as "never".
    return None if not factors else 9 * factor if factor <= -1 else factor


def _amounts(text: str) -> list[float]:
    plain = (re.sub(r"[.,](?=\d{3}(?!\d))", "", each) for each in _AMOUNT.findall(text))
    return [
        float(each.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", each) else math.nan for each in plain
    ]


def _numbered(texts: list[str]) -> tuple[str, ...] | None:
    """ "1 = poor", "2nd", "stage III"."""

    def number(text: str, words: list[str]) -> float | None:
        if first := re.match(r"\W*?(-?\d+(\.\d+)?)\s*([-.):=]\s*[^\d\s]|st|nd|rd|th|\(|$)", text):
            return float(first[1])
        return (int(words[0]) if words[0].isdecimal() else _ROMAN.get(words[0])) if len(words) == 1 else None

    return _sorted(texts, [*map(number, texts, _differing([*map(words_of, texts)]))])


def _ranges(texts: list[str]) -> tuple[str, ...] | None:
    """ "<18", "18-24", "25 or more": in one unit, and without overlap."""
    spans, units = [], set()
    for text in texts:
        amounts, words = _amounts(text), {word for word in words_of(text) if not word.isdecimal()}
        if not amounts and _grade(words_of(text)) == -9:
            amounts, words = [0], set()
        if not 1 <= len(amounts) <= 2:
            return None
        is_below, is_above = (
            bool(words & _BELOW or re.search("[<≤]", text)),
            bool(words & _ABOVE or re.search("[>≥+]", text)),
        )
        is_open = len(amounts) == 1
        spans.append(
            (
                -math.inf if is_open and is_below else amounts[0],
                math.inf if is_open and is_above else amounts[-1],
            )
        )
        units.add(frozenset(word.rstrip("s") for word in words - _BELOW - _ABOVE - _JOINING))
    in_step = all(
        low <= high <= after for (low, high), (after, _) in pairwise([*sorted(spans), (math.inf, 0)])
    )
    has_range = any(low < high for low, high in spans)
    return _sorted(texts, spans) if in_step and has_range and len(units - {frozenset()}) <= 1 else None
