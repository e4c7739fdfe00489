"""TwoStep on a Dask DataFrame: each partition is summarised on its own, and the summaries merge.

Every task is a pure function of its partition, so Dask can repeat one whose worker was lost.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.space import SAMPLED_FROM, Space
from clusterwidgets.analysis.methods.twostep.model import Rules, TwoStepModel
from clusterwidgets.analysis.methods.twostep.variables import Coding, fit_coding, settled_options
from clusterwidgets.analysis.results.assignment import row_blocks
from clusterwidgets.analysis.results.lazy import as_task
from clusterwidgets.data.keywords import Options
from clusterwidgets.data.new_rows import read_codes
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks
from clusterwidgets.engine.twostep.features import Layout
from clusterwidgets.engine.twostep.summary import Summary, combine, summarise

SAMPLE_ROWS = 10_000
# Results merge this many at a time, which bounds the memory of any one task.
FAN_IN = 4
# A large partition gets a CF tree for every this many cells, so that no whole copy of it is made.
TREE_CELLS = 8_000_000


def fit_partitions(frame: Any, options: Options, rules: Rules) -> tuple[Space, TwoStepModel]:
    """The model of all the rows, and the space of a sample in which every sub-cluster has a row."""
    if options.get("exclude") is not None or options.get("case_weights") not in (None, False):
        raise ValueError(
            "exclude and case_weights need the whole table in memory. Leave them out, and filter the Dask "
            "DataFrame itself."
        )
    partitions, seed = frame.to_delayed(), rules.seed or 0
    with task("TwoStep on partitions", 3) as advance:
        drawn = _reduced(partitions, partial(_draw, seed=seed), _joined_draws)
        sample = _like(drawn.table, frame)
        pilot = build_space(sample, settled_options(sample, options) | {"keep_totals": True})
        coding = fit_coding(pilot, options["distance"] == "euclidean")[0]
        advance(1)
        columns = frame[coding.columns].to_delayed()
        coding = _reduced(columns, partial(_survey, coding=coding), _joined_surveys).applied_to(coding, pilot)
        advance(1)
        whole = _reduced(
            partitions,
            partial(_digest, coding=coding, rules=rules, cutoff=drawn.keys.max()),
            partial(_joined_digests, layout=coding.layout, rules=rules),
        )
    table = _like(whole.table, frame)
    model = TwoStepModel.of(coding, rules, whole.summary, whole.owners)
    if model.n > len(table):
        table.attrs[SAMPLED_FROM] = model.n
    # The sample may have lacked some step of a scale.
    steps = coding.preparation
    space = build_space(table, pilot.pinned(order={name: steps.levels[name] for name in steps.recipe.orders}))
    return space, replace(model, incomplete=drawn.count - model.n)


def _reduced(partitions: Sequence[Any], work: Callable[..., Any], join: Callable[[list], Any]) -> Any:
    from dask import delayed

    on_worker = delayed(as_task)
    results = [on_worker(work, partition, number) for number, partition in enumerate(partitions)]
    return _in_rounds(results, partial(on_worker, join)).compute()


def _in_rounds(results: list[Any], join: Callable[[list], Any]) -> Any:
    while len(results) > 1:
        results = [join(results[some]) for some in blocks(len(results), FAN_IN)]
    return results[0]


def _like(table: pd.DataFrame, frame: Any) -> pd.DataFrame:
    """Joining partitions whose categories differ loses the type."""
    lost = [
        name for name, kind in frame.dtypes.items() if kind == "category" and table[name].dtype != "category"
    ]
    return table.astype(dict.fromkeys(lost, "category"))


def _keys(count: int, number: int, seed: int) -> Floats:
    """The rows with the lowest keys in all partitions are a uniform sample."""
    return np.random.default_rng([seed, number]).random(count)


@dataclass(frozen=True)
class Draw:
    table: pd.DataFrame
    keys: Floats
    count: int

    def lowest(self) -> "Draw":
        some = len(self.keys) > SAMPLE_ROWS
        kept = np.flatnonzero(self.keys < (np.partition(self.keys, SAMPLE_ROWS)[SAMPLE_ROWS] if some else 1))
        return Draw(self.table.take(kept), self.keys[kept], self.count)


def _draw(frame: pd.DataFrame, number: int, seed: int) -> Draw:
    return Draw(frame, _keys(len(frame), number, seed), len(frame)).lowest()


def _joined_draws(draws: list[Draw]) -> Draw:
    keys, count = np.concatenate([each.keys for each in draws]), sum(each.count for each in draws)
    return Draw(_stacked([each.table for each in draws]), keys, count).lowest()


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([table for table in tables if len(table)] or tables[:1])


@dataclass(frozen=True)
class Survey:
    """What a sample cannot tell: exact moments and ranges, and the rare categories."""

    # A feature of the continuous variables for each block of rows, and its least and greatest values.
    moments: list[Floats]
    extremes: list[Floats]
    levels: dict[Hashable, dict[Any, None]]

    def applied_to(self, coding: Coding, pilot: Space) -> Coding:
        layout, steps = coding.layout, coding.preparation
        whole = replace(layout, categories=np.empty(0, np.intp)).pooled(np.array(self.moments))[0]
        variances, spans = layout.squares(whole) / (whole[0] - 1), np.ptp(self.extremes, axis=0)
        assert pilot.preparation is not None
        is_plain = coding.projection is None and pilot.preparation.weights is None
        if is_plain and (coding.categorical or pilot.preparation.standardization.name == "z"):
            shifts = coding.shifts + layout.means(whole) * coding.divisors
            coding = replace(coding, shifts=shifts, divisors=coding.divisors * np.sqrt(variances))
            variances, spans = np.ones_like(variances), spans / np.sqrt(variances)
        levels = {
            name: read_codes(pd.Series([*self.levels.get(name, {})], dtype=object), known, {}, False)[1]
            for name, known in steps.levels.items()
        }
        sizes = np.array([len(levels[name]) for name in coding.categorical], np.intp)
        layout = Layout(variances, sizes, layout.euclidean)
        return replace(coding, preparation=replace(steps, levels=levels), layout=layout, spans=spans)


def _survey(frame: pd.DataFrame, number: int, coding: Coding) -> Survey:
    moments, extremes = [], []
    for rows in row_blocks(frame):
        items, usable = coding.preparation.replay(frame.iloc[rows])
        if count := np.count_nonzero(usable):
            numbers = coding.scaled(items if usable.all() else items[usable]).T.copy()
            extremes += [numbers.min(axis=1), numbers.max(axis=1)]
            moments.append(np.hstack([count, numbers.mean(axis=1), numbers.var(axis=1) * count]))
    levels = {name: dict.fromkeys(frame[name].dropna().unique().tolist()) for name in coding.categorical}
    return Survey(moments, extremes, levels)


def _joined_surveys(surveys: list[Survey]) -> Survey:
    return Survey(
        [block for each in surveys for block in each.moments],
        [block for each in surveys for block in each.extremes],
        {
            name: {level: None for each in surveys for level in each.levels[name]}
            for name in surveys[0].levels
        },
    )


@dataclass(frozen=True)
class Digest:
    """A summary, and the rows that are kept with it: each one's owner, and whether the sample drew it."""

    summary: Summary
    table: pd.DataFrame
    owners: Ints
    drawn: np.ndarray


def _wanted(summary: Summary, owners: Ints, drawn: np.ndarray) -> Ints:
    """The rows that were drawn, and the first of each sub-cluster that has none of those."""
    firsts = np.full(len(summary.leaves) + len(summary.noise), len(owners))
    np.minimum.at(firsts, owners, np.arange(len(owners)))
    unseen = np.setdiff1d(np.arange(len(summary.leaves)), owners[drawn])
    return np.union1d(np.flatnonzero(drawn), firsts[unseen])


def _digest(frame: pd.DataFrame, number: int, coding: Coding, rules: Rules, cutoff: float) -> Digest:
    drawn = _keys(len(frame), number, rules.seed or 0) <= cutoff
    pieces = blocks(len(frame), TREE_CELLS // len(coding.columns)) or [slice(0)]
    digests = [_digest_piece(frame.iloc[piece], drawn[piece], coding, rules) for piece in pieces]
    return _in_rounds(digests, partial(_joined_digests, layout=coding.layout, rules=rules))


def _digest_piece(frame: pd.DataFrame, drawn: np.ndarray, coding: Coding, rules: Rules) -> Digest:
    rows, usable = coding.read(frame)
    summary, owners = summarise(rows, coding.layout, rules.limits, rules.seed)
    kept = _wanted(summary, owners, drawn[usable])
    positions = np.flatnonzero(usable)[kept]
    return Digest(summary, frame.take(positions), owners[kept], drawn[positions])


def _joined_digests(digests: list[Digest], layout: Layout, rules: Rules) -> Digest:
    summary, moves = combine([each.summary for each in digests], layout, rules.limits)
    owners = np.concatenate([went[each.owners] for went, each in zip(moves, digests, strict=True)])
    drawn = np.concatenate([each.drawn for each in digests])
    kept = _wanted(summary, owners, drawn)
    return Digest(summary, _stacked([each.table for each in digests]).take(kept), owners[kept], drawn[kept])
