"""A model as mixed-integer programs for HiGHS."""

import itertools
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from motewatt.analysing.planner.model import Model, Shares

_Sum = dict[int, float]
"""Coefficients by variable."""

_GAIN = 0
"""The variable for the lifetime, as a multiple of the one to beat."""
_STEP = 1e-3
_TIME_LIMIT_S = 60
"""Only a backstop. The search is limited in branches, which gives the same plan on every machine."""


class Program:
    """For each node of each chain: the rounds done when the packet leaves, and whether the node runs
    any, whether any are done, and whether all are. Power is counted in rounds, which scales it well."""

    def __init__(self, model: Model, *, exact: bool = False, whole: bool = False) -> None:
        """With `whole`, one node runs all the rounds of a packet. That is far quicker to search."""
        self._model = model
        self._tolerance, self._branches = (1e-8, 1000) if exact else (1e-4, 10)
        self._unit_w = max(abs(price.rounds) for chain in model.chains for price in chain.prices_w) or 1.0
        self._bounds: list[tuple[float, float]] = [(0, 1e3)]
        self._rows: list[tuple[_Sum, float]] = []
        """Each sum is at most its number."""
        self._done: list[list[int]] = []
        self._loads: defaultdict[int, _Sum] = defaultdict(lambda: defaultdict(float))
        self._exposure: _Sum = {}
        """The links that packets cross unfinished, less a constant."""
        total = model.rounds
        for chain in model.chains:
            was_done = was_begun = was_over = self._variable(0, 0)
            self._done.append([was_done])
            for node, price in zip(chain.nodes, chain.prices_w, strict=True):
                done = self._variable(total if node == chain.nodes[-1] else 0, total)
                runs, begun, over = (self._variable(0, 1) for _ in range(3))
                self._rows += [
                    ({runs: 1, done: -1, was_done: 1}, 0),
                    ({done: 1, was_done: -1, runs: -total}, 0),
                    ({begun: 1, over: total - 1, done: -1}, 0),
                    ({done: 1, begun: 1 - total, over: -1}, 0),
                    # These follow from the above for whole numbers, and spare the search much work.
                    ({over: 1, begun: -1}, 0),
                    ({was_begun: 1, begun: -1}, 0),
                    ({was_over: 1, over: -1}, 0),
                    ({begun: 1, was_begun: -1, runs: -1}, 0),
                    ({over: 1, was_over: -1, runs: -1}, 0),
                ]
                if whole:
                    self._rows += [({begun: 1, over: -1}, 0), ({runs: 1, over: -1, was_over: 1}, 0)]
                for variable, cost_w in (
                    (runs, price.runs),
                    (done, price.rounds),
                    (was_done, -price.rounds),
                    (begun, price.first + price.passes_state),
                    (was_begun, price.takes_state - price.first),
                    (over, price.last - price.passes_state),
                    (was_over, -price.last - price.takes_state),
                ):
                    self._loads[node][variable] += cost_w / self._unit_w
                self._exposure |= {begun: 1} if model.downwards else {over: -1}
                self._done[-1].append(done)
                was_done, was_begun, was_over = done, begun, over

    def longest(self, lifetime_s: float) -> tuple[Shares | None, float]:
        """With the most that any split could multiply the lifetime by, to first order."""
        rows = []
        further = self._budgets(lifetime_s * (1 + _STEP))
        for node, budget in self._budgets(lifetime_s).items():
            slope = max(budget - further[node], 1e-9) / _STEP
            rows.append(({**self._loads[node], _GAIN: slope}, budget + slope))
        shares, bound = self._minimise({_GAIN: -1e4}, rows)
        return shares, -bound / 1e4

    def safest(self, lifetime_s: float) -> Shares | None:
        budgets = self._budgets(lifetime_s) if lifetime_s else {}
        rows = [(self._loads[node], budget + 1e-6) for node, budget in budgets.items()]
        return self._minimise(self._exposure, rows)[0]

    def _budgets(self, lifetime_s: float) -> dict[int, float]:
        """What each node may spend on rounds."""
        model = self._model
        return {
            node: (supply.max_power_w(lifetime_s) - model.base_w[node]) / self._unit_w
            for node, supply in model.supplies.items()
        }

    def _variable(self, low: float, high: float) -> int:
        self._bounds.append((low, high))
        return len(self._bounds) - 1

    def _minimise(
        self, objective: Mapping[int, float], more: list[tuple[_Sum, float]]
    ) -> tuple[Shares | None, float]:
        """The best split found, and a bound on the objective."""
        rows, size = self._rows + more, len(self._bounds)
        entries = [(row, *entry) for row, (terms, _) in enumerate(rows) for entry in terms.items()]
        row_of, column_of, values = zip(*entries, strict=True)
        matrix = coo_array((np.array(values, float), (row_of, column_of)), shape=(len(rows), size))
        result = milp(
            [objective.get(variable, 0.0) for variable in range(size)],
            integrality=np.arange(size) != _GAIN,
            bounds=Bounds(*np.array(self._bounds).T),
            constraints=LinearConstraint(matrix, -np.inf, [most for _, most in rows]),
            options={
                "mip_rel_gap": self._tolerance,
                "node_limit": self._branches,
                "time_limit": _TIME_LIMIT_S,
            },
        )
        if result.x is None:
            return None, 0.0
        done = [[round(result.x[variable]) for variable in chain] for chain in self._done]
        shares = [[after - before for before, after in itertools.pairwise(chain)] for chain in done]
        return shares, float(result.mip_dual_bound)
