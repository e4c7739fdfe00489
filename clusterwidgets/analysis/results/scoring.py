"""New rows with their clusters, and how they differ from the rows that were clustered."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property, partial
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.crosstab import describe_p
from clusterwidgets.analysis.describing.summary import SLIGHT, category_lines
from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.inputs.places import counted_like
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import NewItems, as_labels, placed
from clusterwidgets.analysis.results.landmarks import FALSE_ALARMS, Remoteness
from clusterwidgets.data.cluster_names import spelled_titles, titles
from clusterwidgets.data.messages import counted, figure, listed, title
from clusterwidgets.engine.arrays import Floats, Ints, sampled_rows
from clusterwidgets.engine.describing.contingency import chi_square
from clusterwidgets.engine.describing.moments import ratio
from clusterwidgets.engine.describing.tails import log_chi_square_tail, log_f_tail
from clusterwidgets.engine.validity.squares import cluster_means

# The most clustered rows that new ones are compared with.
COMPARED_ROWS = 50_000
ALPHA = 0.05
MOST_LISTED = 8


class Tally:
    """Sums by cluster, from 0 for noise, that grow as rows are added.

    A line is a number or one category of a variable, as in a profile.
    """

    def __init__(self, space: Space, k: int) -> None:
        self.space, self.rows = space, np.zeros(k + 1, np.intp)
        names = [] if space.of_columns else space.variables
        self._numeric = [column for column, name in enumerate(names) if name not in space.levels]
        self._coded = {
            column: category_lines(name, space.levels[name])
            for column, name in enumerate(names)
            if name in space.levels
        }
        self.lines: list[Hashable] = [names[column] for column in self._numeric]
        self.lines += [line for lines in self._coded.values() for line in lines.values()]
        self.is_share = np.arange(len(self.lines)) >= len(self._numeric)
        # Numbers are summed as deviations from these, so that their squares lose no digits.
        self.origin = np.zeros(len(self.lines))
        self.origin[~self.is_share] = np.fmin.reduce(space.values[:, self._numeric])
        # By variable: the empty cells, and those in a category that no clustered row is in.
        self.empty, self.novel = np.zeros((2, len(names)), np.intp)
        # The filled cells, their sum, and the sum of their squares.
        self._sums = np.zeros((3, k + 1, len(self.lines)))

    def add(self, numbers: Ints, values: Floats | None) -> None:
        known, size = numbers >= 0, len(self.rows)
        numbers, rows = numbers[known], np.bincount(numbers[known], minlength=size)
        self.rows += rows
        if values is None or not rows.any():
            return
        values = values[known]
        self.empty += np.isnan(values).sum(axis=0)
        if self.space.on_globe:
            values[:, 1] = counted_like(self.space.values[:, 1], values[:, 1])
        cells = values[:, self._numeric] - self.origin[~self.is_share]
        filled, cells = ~np.isnan(cells), np.nan_to_num(cells, copy=False)
        means = [cluster_means(each, numbers + 1, size) for each in (filled * 1.0, cells, cells * cells)]
        sums = [np.nan_to_num(means) * rows[:, None]]
        for column, lines in self._coded.items():
            # An empty cell is 0, and every new category comes last.
            width = len(self.space.levels[self.space.variables[column]]) + 2
            codes = np.nan_to_num(values[:, column]).clip(max=width - 1).astype(np.intp)
            counts = np.bincount(numbers * width + codes, minlength=size * width).reshape(size, width)[:, 1:]
            self.novel[column] += counts[:, -1].sum()
            own = counts[:, [*lines]]
            sums.append(np.array(np.broadcast_arrays(counts.sum(axis=1, keepdims=True), own, own)))
        self._sums += np.concatenate(sums, axis=2)

    def moments(self) -> tuple[Floats, Floats, Floats]:
        """Cells, means and variances by line: of all placed rows, and then of cluster 1, 2, ..."""
        cells, sums, squares = np.concatenate([self._sums.sum(axis=1, keepdims=True), self._sums[:, 1:]], 1)
        means = ratio(sums, cells)
        return (
            cells.round(),
            means + self.origin,
            ratio(squares - sums * means, (cells.round() - 1).clip(0)).clip(0),
        )


class Scoring(Documented):
    """The result of `Partition.score`: new rows' clusters, and how those rows differ from the clustered ones.

    "Before" is the clustered rows placed by the same rule as the new ones, so that a difference is never the
    rule's own doing. Every row counts once, whatever its case weight.

    Attributes:
        table: For each new row: `cluster`; `cluster_name`, if there are names; `cluster_remoteness`, which is
            above 1 where `cluster_far` is true; and `cluster_problem`, the reason why it has no cluster.
    """

    _internal = "add describe_rows describe_shares shown_shares shown_shifts"

    table: pd.DataFrame

    def __init__(self, part: Any) -> None:
        self._part, self._new = part, Tally(part.space, part.k)
        self._remoteness = Remoteness.of(part.space, part.members, part.k) if part.k else None
        self._far, self._problems = 0, Counter[Hashable]()

    def add(self, new_rows: Any) -> pd.DataFrame:
        """The table of these rows, which from now on count in the comparison."""
        part, by_block = self._part, []

        def assign(found: NewItems) -> Ints:
            unknown = np.full(len(found.usable), np.nan)
            by_block.append(self._remoteness.of_new(found) if self._remoteness else unknown)
            return self._counted(self._new, found)

        numbers, index, faults = placed(part.space, new_rows, assign)
        remoteness = np.concatenate(by_block)
        remoteness[numbers < 0] = np.nan
        labels = as_labels(numbers, index, part.k, part.labels_noise).array
        columns: dict[str, Any] = {"cluster": labels}
        if part.names:
            columns["cluster_name"] = labels.rename_categories(spelled_titles(part, labels.categories))
        columns["cluster_far"] = pd.arrays.BooleanArray(remoteness > 1, numbers < 0)
        columns["cluster_remoteness"] = remoteness
        columns["cluster_problem"] = problems = faults.by_row()
        self._far += int(np.count_nonzero(remoteness > 1))
        self._problems.update(problems.value_counts().to_dict())
        return pd.DataFrame(columns, index, copy=False)

    def _counted(self, tally: Tally, found: NewItems) -> Ints:
        numbers = found.settled(self._part._assign)
        tally.add(numbers, found.values)
        return numbers

    @cached_property
    def _before(self) -> tuple[Tally, float]:
        """With the share of the clustered rows that the rule puts in another cluster than their own."""
        part, space = self._part, self._part.space
        tally, some = Tally(space, part.k), sampled_rows(space.n, COMPARED_ROWS)
        if not tally.lines:
            tally.add(part.members, None)
            return tally, 0.0
        numbers = placed(space, space.table.iloc[space.rows[some]], partial(self._counted, tally))[0]
        return tally, float(np.mean(numbers != part.members[some]))

    @property
    def placed(self) -> int:
        """How many of the new rows have a label."""
        return int(self._new.rows.sum())

    @property
    def shares(self) -> pd.DataFrame:
        """Each cluster's new `rows`, its share `before` and among the `new` rows, and the `change`."""
        old, new = self._before[0].rows, self._new.rows
        before, now = ratio(old, old.sum()), ratio(new, new.sum())
        columns = {"rows": new, "before": before, "new": now, "change": now - before}
        return pd.DataFrame(columns, titles(self._part)).iloc[0 if old[0] + new[0] else 1 :]

    @property
    def profiles(self) -> pd.DataFrame:
        """By cluster, after "all", and by variable: the mean or share `before` and among the `new` rows.

        `shift` is their difference in standard deviations of all the clustered rows. It `stands_out` from a
        fifth of one, if a t test finds it at the 5% level divided among all the lines of this table.
        """
        tally = self._before[0]
        (n, before, spread), (m, new, new_spread) = tally.moments(), self._new.moments()
        # The larger variance serves both: a few rows understate theirs, and one wild cell is no shift.
        variance = np.fmax(np.fmax(spread, new_spread), np.where(tally.is_share, spread[0], 0))
        with np.errstate(all="ignore"):
            f = np.where(new == before, 0, (new - before) ** 2 / (variance * (1 / n + 1 / m)))
        is_clear = log_f_tail(f, 1, np.maximum(np.minimum(n, n + m - 2) - 1, 0)) < np.log(
            ALPHA / max(f.size, 1)
        )
        shift = ratio(new - before, np.sqrt(spread[0]))
        columns = {
            "before": before,
            "new": new,
            "shift": shift,
            "stands_out": is_clear & (abs(shift) >= SLIGHT),
        }
        sides = (["all", *titles(self._part)[1:]], tally.lines)
        index = pd.MultiIndex.from_product(
            [pd.Index(side, dtype=object, tupleize_cols=False) for side in sides],
            names=["cluster", "variable"],
        )
        return pd.DataFrame({name: cells.ravel() for name, cells in columns.items()}, index)

    @property
    def problems(self) -> pd.Series:
        """How many rows have no cluster, by reason."""
        found = pd.Series(dict(self._problems.most_common()), dtype=np.intp, name="rows")
        return found.rename_axis("problem")

    def describe_rows(self) -> list[str]:
        noun, done, unplaced = self._part.space.item_noun, self.placed, self._problems.total()
        lines = [f"{done:,} of {counted(done + unplaced, f'new {noun}')} placed."]
        if unplaced:
            reasons = listed((f"{reason} ({count:,})" for reason, count in self.problems.items()), 4)
            lines.append(f"No cluster for {unplaced:,}: {reasons}.")
        for what, counts in (("empty cells", self._new.empty), ("new categories", self._new.novel)):
            if counts.any():
                order, names = (
                    np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)],
                    self._part.variables,
                )
                lines.append(
                    f"Placed with {what}: {listed((f'{title(names[i])} ({counts[i]:,})' for i in order), 4)}."
                )
        if done and self._remoteness:
            # A small table shows less of its own tails.
            usual = FALSE_ALARMS + 1 / self._part.space.n
            share = f"{self._far / done:.1%}; about {usual:.0%} is usual"
            lines.append(f"Far from every cluster: {self._far:,} ({share}).")
        return lines

    def describe_shares(self) -> list[str]:
        tally, moved = self._before
        statistic, df, _ = chi_square(np.array([tally.rows, self._new.rows], float))
        p = float(np.exp(log_chi_square_tail(statistic, df))[0]) if df else np.nan
        verdict = "differ from before" if p < ALPHA else "differ no more than by chance"
        return [f"The shares {verdict} ({describe_p(p)})."] * bool(df) + [
            f"“Before” places the clustered rows by the same rule, which moves {moved:.0%} of them."
        ] * (moved >= 0.005)

    def shown_shares(self) -> pd.DataFrame:
        shares = self.shares.rename({0: "noise"})
        forms = {"rows": "{:,}", "before": "{:.1%}", "new": "{:.1%}", "change": "{:+.1%}"}
        return pd.DataFrame({name: shares[name].map(form.format) for name, form in forms.items()})

    def shown_shifts(self, most: int = MOST_LISTED) -> tuple[str, pd.DataFrame]:
        """A heading, and the largest of the shifts that stand out."""
        table = self.profiles.assign(is_share=np.tile(self._new.is_share, self._part.k + 1))
        found = table[table["stands_out"]].sort_values("shift", key=lambda each: -each.abs(), kind="stable")
        rows = [
            [*(f"{cell:.0%}" if is_share else figure(cell) for cell in (before, new)), f"{shift:+.2f}"]
            for before, new, shift, _, is_share in found.head(most).itertuples(index=False)
        ]
        shown = pd.DataFrame(rows, found.index[:most], ["before", "new", "shift (sd)"])
        if len(found) > most:
            return f"The largest of {len(found):,} shifts in profile:", shown
        return "Shifts in profile that stand out:" if rows else "No shift in profile stands out." * bool(
            len(table)
        ), shown

    def _parts(self) -> list[str | pd.DataFrame]:
        parts: list[Any] = [*self.describe_rows()]
        if self.placed:
            parts += [self.shown_shares(), *self.describe_shares(), *self.shown_shifts()]
        return [part for part in parts if len(part)]

    def __repr__(self) -> str:
        return "\n".join(
            part if isinstance(part, str) else part.reset_index().to_string(index=False, max_rows=40)
            for part in self._parts()
        )

    def _repr_html_(self) -> str:
        return "".join(
            f"<p>{escape(part)}</p>" if isinstance(part, str) else part.to_html(max_rows=40)
            for part in self._parts()
        )
