"""What a column's name says that it holds. English, Spanish, French and German.

A name never decides alone: `verdicts.py` asks whether the values bear it out.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

from clusterwidgets.data.words import word_set, words_of

# What rows are about. Alone, or with a word for number, each names an identifier.
_SUBJECTS = word_set(
    "subject subj patient respondent participant individual person customer cust client user employee "
    "student observation row firm company sujeto paciente encuestado individuo cliente usuario caso "
    "registro fila empresa sujet individu repondant ligne proband teilnehmer kunde zeile"
)
# Alone, these may be amounts, as a family's size or years at school are.
_THINGS = word_set(
    "animal plant tree child lot unit event study game account order invoice product item store shop school "
    "case obs record fall kunden household family sample serial ticket transaction member player team "
    "hospital site plot block batch stratum station town tract cuenta pedido factura producto tienda hogar "
    "muestra compte commande facture produit magasin menage konto artikel rechnung filiale haushalt probe"
)
_PLACES = word_set(
    "region state county district province country city zone municipality estado provincia pais ciudad zona "
    "municipio distrito comunidad ccaa departamento departement pays ville commune bundesland kreis "
    "bezirk stadt gemeinde"
)
_CATEGORIES = _PLACES | word_set(
    "sex gender race ethnicity ethnic religion nationality marital occupation status type kind category cat "
    "group grp class channel origin department dept sector industry species variety treatment trt diet mode "
    "method climate season site batch stratum station source replicate key sexo genero raza etnia ocupacion "
    "civil tipo categoria grupo clase canal origen especie tratamiento clima sexe statut categorie groupe "
    "classe origine secteur espece traitement saison geschlecht familienstand beruf typ kategorie gruppe "
    "klasse kanal herkunft branche"
)
# Languages that put the noun first.
_LEADING = word_set("tipo categoria grupo clase estado canal categorie groupe classe statut")
_IDS = word_set("id uid pk identifier identificador identifiant codigo clave kennung")
_CODES = word_set("code cod cd key schlussel nummer nr")
_SYSTEMS = word_set(
    "fips fip zip zipcode postcode postal plz postleitzahl geoid uuid guid isbn ssn dni sku seqn idno "
    "rownames matricula matricule insee naics sic"
)
_NUMBERS = word_set("no num number numero nro nr nbr sno slno srno cod code key phone telephone telefono")
_POSITIONS = word_set("index idx indice seq sequence order time t trend period run trial step wave")
_CLASSES = word_set(
    "target class classes label labels outcome diagnosis truth cultivar churn survived clase etiqueta "
    "objetivo diagnostico classe etiquette cible diagnostic klasse ziel zielvariable diagnose"
)
_OF_CLASSES = word_set("true known actual ground gold name names type variable var id no num code")
_CLUSTERS = word_set("cluster clust kmeans conglomerado segment segmento leiden louvain seurat")
_QUANTITIES = word_set(
    "n count total sum mean avg average median min max size amount score rate rating rank ranking place "
    "position pct percent share ratio level age income price cost value weight height length distance "
    "density dose grade quality health satisfaction importance trust frequency temperature education educ "
    "kids children stage cantidad media nivel edad ingreso precio tasa puesto nota tamano nombre taille "
    "taux rang niveau note revenu prix anzahl summe alter einkommen preis platz grosse stufe"
)
_YEARS = word_set("year yr ano anio anyo annee jahr jahrgang")
_DATES = word_set("date datetime timestamp dob fecha datum")
# The greatest value of each part of a date.
_PARTS = {
    **dict.fromkeys(("month", "mnth", "mes", "mois", "monat"), 12),
    **dict.fromkeys(("day", "dia", "jour", "tag", "doy"), 366),
    **dict.fromkeys(("weekday", "dow", "dayofweek", "wochentag"), 7),
    **dict.fromkeys(("week", "semana", "semaine", "woche", "kw"), 53),
    **dict.fromkeys(("quarter", "qtr", "trimestre", "quartal"), 4),
    **dict.fromkeys(("hour", "hora", "heure", "stunde"), 24),
    "minute": 59,
    **dict.fromkeys(_YEARS, 9999),
}
_OF_DATES = _DATES | word_set(
    "birth born start end arrival departure order purchase sale sold survey interview model calendar fiscal "
    "no num number nacimiento naissance geburts"
)
_NAMELESS = re.compile(r"((v|x|var|col|column|field|unnamed|feature|attr) )?\d+|")
# What follows one of these only qualifies the name: "lines of code" are lines, and "day of week" is a day.
_LINKS = word_set("of per in by to at with for since from de del por en du des par pro von im")
_GLUED = re.compile(
    rf"({'|'.join(_SUBJECTS | _THINGS | _CATEGORIES)})(id|no|num|number|key|code)"
    rf"|(id|cod)({'|'.join(_SUBJECTS | _THINGS | _CATEGORIES)})"
    r"|(.{3,})(nummer|nr|kennung|schlussel|jahr|month|monat|datum|fips|cod)|(.+)(year|code)"
)
# Words that only happen to end as "custid" and "docno" do.
_WORD_IN_ID = re.compile(r".*(([aouv]|ac|lip|hum|[bdg]r|[av]al|sol|rap|rig|b|k|m)id|[aeiourg]n(o|um))")
_SPSS_RESULT = re.compile(r"(qcl|clu \d+|tsc) \d+")
_OUR_RESULT = re.compile(r"cluster( (name|silhouette|distance|far|remoteness|problem))?( \d+)?")


_HINTS = _SUBJECTS | _CATEGORIES | _IDS | _CODES | _SYSTEMS | _NUMBERS | _CLASSES | _CLUSTERS | _DATES
_HINTS |= _THINGS | {*_PARTS, "index", "unnamed", "qcl", "clu", "tsc"}
_ENDINGS = (
    "id",
    "no",
    "num",
    "number",
    "nr",
    "nummer",
    "key",
    "code",
    "year",
    "jahr",
    "date",
    "class",
    "label",
)
_ONLY_LETTERS = bytes(byte if chr(byte).isalpha() or byte == 0 else 32 for byte in range(256))
# A word in more names than this heads a series of measurements, as in day_1, day_2, ...
MOST_ALIKE = 40


def hinting_at_a_role(names: list[Hashable]) -> list[Hashable]:
    """A quick look at thousands of names, for those that are worth reading."""
    plain = unicodedata.normalize("NFKD", "\0".join(map(str, names))).encode("ascii", "ignore")
    text = plain.translate(_ONLY_LETTERS).lower().decode().replace("\0", " \0 ")
    counts = Counter(text.split())
    hints = {
        word
        for word, count in counts.items()
        if count <= MOST_ALIKE and (word in _HINTS or word.endswith(_ENDINGS))
    }
    each = zip(names, text.split("\0") if hints else (), strict=False)
    return [name for name, words in each if not hints.isdisjoint(words.split())]


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    # The words that say what the column is.
    head: tuple[str, ...]

    @staticmethod
    def of(name: Hashable) -> "Name":
        text = " ".join(map(str, name)) if isinstance(name, tuple) else "" if name is None else str(name)
        words: list[str] = []
        for word in words_of(text):
            glued = _GLUED.fullmatch(word)
            words += filter(None, glued.groups()) if glued else [word]
        end = next((at for at, word in enumerate(words) if at and word in _LINKS), len(words))
        return Name(tuple(words), tuple(words[:end]) or ("",))

    @property
    def is_blank(self) -> bool:
        """V1, X3, or nothing."""
        return _NAMELESS.fullmatch(" ".join(self.words)) is not None

    @property
    def is_quantity(self) -> bool:
        last = self.head[-1]
        is_plural = last.endswith("s") and last not in _CATEGORIES | _CLASSES | _SUBJECTS
        return is_plural or not _QUANTITIES.isdisjoint(self.head)

    @property
    def is_identifier(self) -> bool:
        first, last, head = self.head[0], self.head[-1], set(self.head)
        if last in _IDS or (first in _IDS and not self.head[1].isdecimal()):
            return True
        if last in _SYSTEMS or ("iso" in head and len(head) > 1) or self.words == ("code",):
            return True
        if self.is_quantity:
            return False
        is_about = last in _SUBJECTS | _THINGS | _CATEGORIES
        return (
            not head.isdisjoint(_SYSTEMS)
            or (len(head) > 1 and (last in _CODES or (first in _CODES and is_about)))
            or (first in _SUBJECTS and head <= _SUBJECTS | _NUMBERS)
            or (first in _THINGS and last in _NUMBERS)
        )

    @property
    def may_be_identifier(self) -> bool:
        """If its values are spelt like one. "Number of rooms" is not, nor is "price index"."""
        first, last = self.head[0], self.head[-1]
        if self.is_quantity or len(self.words) > len(self.head):
            return False
        ends_in_id = last.endswith(("id", "no", "num")) and not _WORD_IN_ID.fullmatch(last)
        is_numbered = last in _NUMBERS or (first in _NUMBERS and last in _SUBJECTS | _THINGS)
        return ends_in_id or is_numbered or first in _IDS or self._is_just(_THINGS | _PLACES)

    @property
    def is_row_number(self) -> bool:
        """What programs and people head the numbers of rows with."""
        is_heading = self._is_just(word_set("index idx no nr key rowname case obs"))
        return is_heading or " ".join(self.words) in (
            "",
            "unnamed 0",
            "unnamed 0 1",
            "row n",
            "row names",
            "row name",
        )

    @property
    def is_position(self) -> bool:
        return self._is_just(_POSITIONS)

    @property
    def is_category(self) -> bool:
        head = [word for word in self.head if word not in ("code", "cod", "cd")] or [""]
        return not self.is_quantity and (head[-1] in _CATEGORIES or head[0] in _LEADING)

    @property
    def is_class(self) -> bool:
        return not _CLASSES.isdisjoint(self.words) and set(self.words) <= _CLASSES | _OF_CLASSES

    @property
    def is_result(self) -> bool:
        """As this package or SPSS heads what it adds to a table."""
        text = " ".join(self.words)
        return text.startswith("cluster row ") or bool(
            _SPSS_RESULT.fullmatch(text) or _OUR_RESULT.fullmatch(text)
        )

    @property
    def may_be_result(self) -> bool:
        return not _CLUSTERS.isdisjoint(self.head) and _QUANTITIES.isdisjoint(self.head)

    @property
    def mentions_year(self) -> bool:
        return not _YEARS.isdisjoint(self.words) and "per" not in self.words and not self.is_quantity

    @property
    def is_date(self) -> bool:
        return not _DATES.isdisjoint((self.head[0], self.head[-1])) and not self.is_quantity

    @property
    def greatest_as_part_of_date(self) -> int | None:
        """A month is at most 12. "Visits a month" and "day 3" are no part of a date."""
        parts = [_PARTS[word] for word in self.head if word in _PARTS]
        return (
            max(parts) if parts and all(word in _PARTS or word in _OF_DATES for word in self.head) else None
        )

    @property
    def is_total(self) -> bool:
        return not {"total", "sum", "suma", "somme", "summe", "gesamt"}.isdisjoint(self.words)

    def _is_just(self, words: frozenset[str]) -> bool:
        return len(self.words) == 1 and self.words[0] in words
