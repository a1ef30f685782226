"""The rule that turns counters, which hold no overlap, into joint states."""

from motewatt.pricing.currents import CurrentModel, Figure, cpu_figure
from motewatt.pricing.datafile import Record
from motewatt.pricing.profile import CpuColumn, Habits
from motewatt.pricing.tariff import UNCOUNTED, CpuState
from motewatt.values.counters import Counters
from motewatt.values.trace import State

Times = list[tuple[State, float]]
"""Seconds in each joint state."""

ANY_SLEEP = "sleep of unknown depth"


class CounterRule(Record):
    """A family of firmware's habits, in the names of a tariff's `cpu_states`."""

    tick_hz: float
    states: dict[str, str]
    """By counter; and ANY_SLEEP, for a count that has one counter for all sleep."""
    radio: str

    @property
    def doubts_depth(self) -> bool:
        """Whether one counter for all sleep leaves its current in doubt."""
        return self.states[ANY_SLEEP] != self.states["lpm"]

    def times(self, counters: Counters, tx_dbm: int) -> Times:
        """The radio is taken to be on during light sleep, then while the CPU runs, then in deep sleep."""
        radio_left = {state: counters.seconds(state) or 0.0 for state in ("tx", "rx")}
        times = []
        for counter in ("lpm", "cpu", "deep_lpm", UNCOUNTED):
            if counter == UNCOUNTED:
                cpu, left_s = UNCOUNTED, sum(radio_left.values())
            else:
                undivided = counter == "lpm" and counters.deep_lpm is None
                cpu, left_s = (
                    self.states[ANY_SLEEP if undivided else counter],
                    counters.seconds(counter) or 0.0,
                )
            for radio, wanted_s in radio_left.items():
                if (shared_s := wanted_s if cpu == UNCOUNTED else min(wanted_s, left_s)) > 0:
                    times.append((State(cpu=cpu, radio=radio, tx_dbm=tx_dbm * (radio == "tx")), shared_s))
                    radio_left[radio] -= shared_s
                    left_s -= shared_s
            if left_s > 0 and cpu != UNCOUNTED:
                times.append((State(cpu=cpu, radio=self.radio), left_s))
        return times


def counter_rule(
    habits: Habits, model: CurrentModel
) -> tuple[CounterRule, dict[str, CpuState], dict[str, Figure]]:
    """The rule, with the states that it names and any figure that it adds to the model."""
    added = {}

    def between(usual: str, lightest: str) -> str:
        if usual == lightest:
            return usual
        figure = model.figures[f"cpu.{usual}"]
        added[f"cpu.{usual}-to-{lightest}"] = figure.model_copy(
            update={
                "high_a": max(figure.high_a, model.figures[f"cpu.{lightest}"].high_a),
                "range": f"from {usual} up to {lightest}, since the count does not say which it was",
            }
        )
        return f"{usual}-to-{lightest}"

    deep = cpu_figure(model, habits.deep_lpm, "deep_lpm")
    light = cpu_figure(model, habits.lpm, "lpm") or deep
    lightest = cpu_figure(model, habits.lpm_at_most or habits.lpm, "lpm") or deep
    assert light and lightest and deep, "a model is complete once it has been read"
    chosen: dict[str, tuple[CpuColumn, str]] = {
        "cpu": ("cpu", cpu_figure(model, habits.cpu, "cpu") or "active"),
        "lpm": ("lpm", between(light, lightest)),
        "deep_lpm": ("deep_lpm", deep),
        # A model that names no state of the chip's is taken at its word: `lpm` prices the `lpm` counter.
        ANY_SLEEP: ("lpm", light if light == "lpm" else between(deep, lightest)),
    }
    names = {counter: f"{column} as {figure}" for counter, (column, figure) in chosen.items()}
    states = {
        names[counter]: CpuState(column=column, figure=figure, from_cycles=False)
        for counter, (column, figure) in chosen.items()
    }
    return CounterRule(tick_hz=habits.tick_hz, states=names, radio=habits.radio), states, added
