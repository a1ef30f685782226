"""The closed forms for lifetime, against a battery that is drained step by step."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from motewatt.pricing import Supply

HORIZON_S = 20_000


def supply(steps, *, full_j=100.0, charge=1.0, leak_w=0.0, rechargeable=True, shelf_life_s=math.inf):
    steps_s, harvest_w = (np.array(part, dtype=float) for part in zip(*steps, strict=True))
    return Supply(full_j, full_j * charge, leak_w, shelf_life_s, rechargeable, steps_s, harvest_w)


def drain(store, power_w):
    """The level at the end of each step, and the time of death."""
    time_s, level_j, levels = 0.0, store.start_j, []
    for step_s, harvest_w in itertools.cycle(zip(store.steps_s, store.harvest_w, strict=True)):
        net_w = (harvest_w - power_w if store.rechargeable else min(harvest_w - power_w, 0)) - store.leak_w
        if level_j + net_w * step_s < 0:
            return levels, time_s - level_j / net_w
        time_s, level_j = time_s + step_s, min(level_j + net_w * step_s, store.full_j)
        levels.append((time_s, level_j))
        if time_s > HORIZON_S:
            break
    return levels, math.inf


# Binary fractions keep both sums exact, so that they agree on a store that just touches empty.
eighths = st.integers(0, 24).map(lambda n: n / 8)
supplies = st.builds(
    supply,
    st.lists(st.tuples(st.integers(1, 60), eighths), min_size=1, max_size=5),
    charge=st.sampled_from([0.0, 0.25, 1.0]),
    leak_w=st.sampled_from([0.0, 1 / 64]),
    rechargeable=st.booleans(),
)


@settings(max_examples=300)
@given(supplies, eighths)
@example(supply([(50, 3), (150, 0)]), 0.75)
def test_lifetime_and_levels_equal_those_of_draining_step_by_step(store, power_w):
    levels, death_s = drain(store, power_w)
    lifetime_s = store.lifetime_s(power_w)
    assert lifetime_s == pytest.approx(death_s) or (math.isinf(death_s) and lifetime_s > HORIZON_S)
    assert store.levels_j(power_w, [s for s, _ in levels]) == pytest.approx([j for _, j in levels], abs=1e-6)


@given(supplies, st.integers(10, 5000))
def test_the_most_power_for_a_lifetime_is_the_edge(store, wanted_s):
    power_w = store.max_power_w(wanted_s)
    if power_w >= 0:
        assert store.lifetime_s(power_w * (1 - 1e-8)) >= wanted_s * (1 - 1e-9)
    assert store.lifetime_s(max(power_w, 0) * (1 + 1e-6) + 1e-9) < wanted_s


def test_only_a_rechargeable_store_saves_the_day_for_the_night():
    day_and_night = [(10, 2.5), (10, 0)]
    assert supply(day_and_night).lifetime_s(1) == math.inf
    assert supply(day_and_night, full_j=95, rechargeable=False).lifetime_s(1) == 195


def test_shelf_life_caps_a_lifetime(pricing, node):
    row = pricing(harvest="1 mW").columns(node({("pm2",): 1000}), cipher_calls=None, delivered=None)
    assert (row["lifetime_s"], row["lifetime_limit"]) == (10 * 31557600, "shelf life")
