"""The order of levels: known from their words, given, or asked for, and never the alphabet's."""

import numpy as np
import pandas as pd
import pytest
from app.test_dashboard_steps import Visit
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from widgets.wire import PYTHON, ask, header

import clusterwidgets as cw
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.data.scales import order_of, scale_of

SCALES = """
Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree
Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied
Not at all important|Not very important|Slightly important|Very important|Extremely important
Never|Rarely|Sometimes|Often|Always
Never|Monthly|Weekly|Daily
Very poor|Poor|Fair|Good|Very good|Excellent
VERY_LOW|LOW|MEDIUM|HIGH|VERY_HIGH
Low risk|Medium risk|High risk
none|mild|moderate|severe
Not at all|A little|Somewhat|Very much
Non-Travel|Travel_Rarely|Travel_Frequently
XS|S|M|L|XL
small|medium|large|extra large
Primary|Secondary|Bachelor|Master|PhD
Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo
Nunca|Casi nunca|A veces|Casi siempre|Siempre
Nada satisfecho|Poco satisfecho|Bastante satisfecho|Muy satisfecho
Muy bajo|Bajo|Medio|Alto
Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord
Jamais|Rarement|Parfois|Souvent|Toujours
Faible|Moyen|Élevé
Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu
Nie|Selten|Manchmal|Oft|Immer
sehr schlecht|schlecht|mittel|gut|sehr gut
Under 18|18-24|25-34|35 or older
<$5,000|$5,000 - $9,999|$10,000 - $49,999|$50,000+
Menos de 1.000|De 1.000 a 2.500|Más de 2.500
0|1|2|3+
1 - Very poor|2|3|4|5 - Very good
"""
NUMBERED = (
    "1st|2nd|3rd\nStage I|Stage II|Stage IV\n1|2|10\nlevel 2|level 9|level 11\n1. White|2. Black|3. Asian"
)
UNKNOWN = """
red|green|blue
A|B|C
Single|Married|Never married
Small|Sporty|Van|Large
left|middle|right
Yes|No|No internet service
0-0|0-1|1-1|2-1
1-3 months|4-11 months|1-2 years
low|Low|high
"""


def lines(text):
    return [line.split("|") for line in text.strip().split("\n")]


@pytest.mark.parametrize("levels", lines(SCALES), ids=lambda levels: levels[-1])
def test_a_known_scale_orders_itself(levels):
    assert scale_of(frozenset([*levels, "Don't know"])) == tuple(levels)


@pytest.mark.parametrize("levels", lines(NUMBERED), ids=lambda levels: levels[-1])
def test_numbers_give_an_order_only_to_what_is_said_to_have_one(levels):
    assert (scale_of(frozenset(levels)), order_of(levels)) == (None, tuple(levels))


@pytest.mark.parametrize("levels", lines(UNKNOWN), ids=lambda levels: levels[-1])
def test_other_labels_have_no_order(levels):
    assert order_of(levels) is None


METALS = ["tin", "silver", "gold"]
STEPS = np.arange(30) ** 2 % 7 % 3
MEDALS = pd.DataFrame(
    {"metal": np.array(METALS)[STEPS], "x": np.sin(np.arange(30)), "y": np.arange(30) % 5 / 3}
)
BY_STEPS = squareform(pdist(zscore(MEDALS.assign(metal=STEPS), ddof=1)))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("asked", [{"types": {"metal": "ordinal"}}, {"order": {"metal": METALS[:2]}}])
def test_an_unknown_order_is_asked_for_and_each_answer_works(dtype, asked):
    table = MEDALS.astype({"metal": dtype})
    with pytest.raises(Refusal, match="'gold'") as refusal:
        cw.hierarchical(table, **asked)
    assert not PYTHON.search(refusal.value.cause)
    listing, unordered = (remedy.change for remedy in refusal.value.remedies)
    assert np.allclose(cw.distances(table, **asked | {key: {"metal": METALS} for key in listing}), BY_STEPS)
    assert cw.hierarchical(table, **asked | unordered).variables == ["x", "y"]


def test_categories_that_someone_put_in_order_keep_it():
    table = MEDALS.astype({"metal": pd.CategoricalDtype(METALS)})
    assert np.allclose(cw.distances(table, types={"metal": "ordinal"}), BY_STEPS)


@pytest.mark.parametrize(
    "order", [METALS, {"metal": "tin"}, {"metal": set(METALS)}, {"metal": ["tin", "tin"]}]
)
def test_a_malformed_order_is_refused(order):
    with pytest.raises(Refusal, match="two or more different levels"):
        cw.hierarchical(MEDALS, order=order)


def test_the_items_of_one_scale_share_its_steps_and_a_non_answer_is_a_gap():
    scale = ["Never", "Rarely", "Sometimes", "Often"]
    steps = pd.DataFrame({"a": [0, 1, 2, 3, 1, 2], "b": [0, 3, 3, 0, 2, 0], "c": [3, 1, 2, 0, np.nan, 1]})
    table = steps.map(lambda step: "Don't know" if np.isnan(step) else scale[int(step)])
    options = {"metric": "manhattan", "standardize": None}
    assert np.allclose(
        cw.distances(table, **options, missing="pairwise"),
        cw.distances(steps.to_numpy(), **options, missing="pairwise"),
    )
    for part in (cw.kmeans(table, 2), cw.twostep(table, 2)):
        assert part.predict(table).equals(part.labels)


def test_the_dashboard_asks_and_takes_the_answer():
    visit = Visit()
    visit.upload(MEDALS.to_csv(index=False))
    page = visit.send("kind", column=0, kind="ordinal")
    metal = page["table"]["columns"][0]
    assert (page["isQuestion"], metal["isAsked"], metal["isOrdered"]) == (True, True, False)
    page = visit.send("order", column=0, places=[*map(metal["levels"].index, METALS)])
    assert (page["problem"], page["table"]["columns"][0]["levels"]) == (None, METALS)
    assert np.allclose(visit.explore().tree.space.distances.square(), BY_STEPS)


def test_the_explorer_sets_an_order_and_takes_it_back():
    table = MEDALS.assign(pain=np.array(["low", "medium", "high"])[STEPS[::-1]])
    ex = cw.explore(table)
    ask(ex, "order", column=0, places=[*map(header(ex)["columns"][0]["levels"].index, METALS)])
    ask(ex, "order", column=3, places=[0, 2, 1])
    assert ex.tree.options == {"order": {"metal": METALS, "pain": ["low", "high", "medium"]}}
    made = {"df": table}
    exec(ex.code(), made)
    assert made["labels"].equals(ex.labels)
    ask(ex, "order", column=0, places=None)
    ask(ex, "order", column=3, places=[0, 2, 1])
    assert ex.tree.options == {}
    ask(ex, "order", column=3, places=None)
    assert ex.partition.variables == ["x", "y"]
