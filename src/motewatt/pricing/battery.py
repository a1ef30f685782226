"""Batteries, read from models/batteries/ or a user's file."""

from pathlib import Path

import numpy as np

from motewatt.pricing.currents import ASSUMED_SPREAD, CurrentModel
from motewatt.pricing.datafile import Fields, Record, Verified, open_fields, value_of
from motewatt.scenario.document import Entry
from motewatt.scenario.kinds import Flag, Kind, Quantity, Share, scalar
from motewatt.values.units import UNITS, split_quantity

YEAR_S = float(UNITS["s"]["year"])

_KEYS = (
    *("title", "voltage", "capacity", "low", "high", "range", "cut_off", "usable"),
    *("self_discharge_per_year", "shelf_life", "rechargeable", "source", "verified", "note"),
)
_VOLTS = Quantity("V", 0.1, 48)


class Battery(Record):
    name: str
    title: str
    voltage_v: float
    capacity_c: float
    low_c: float
    high_c: float
    range: str
    cut_off_v: float | None
    """The voltage down to which the capacity is rated."""
    usable: tuple[tuple[float, float], ...]
    """For a node that stops sooner: by rising voltage, the share of the capacity delivered by then."""
    self_discharge_per_year: float
    shelf_life_s: float | None
    rechargeable: bool
    source: str
    verified: Verified
    note: str

    def usable_share(self, model: CurrentModel) -> float:
        """A battery that starts below the node's least voltage is taken to feed a step-up converter."""
        if not self.usable or not model.min_voltage_v or model.min_voltage_v >= self.voltage_v:
            return 1.0
        volts, shares = zip(*self.usable, strict=True)
        return float(np.interp(model.min_voltage_v, volts, shares))

    def joules_per_coulomb(self, model: CurrentModel) -> float:
        """A linear regulator burns what a battery has too many volts; a step-up converter is lossless."""
        return min(self.voltage_v, model.voltage_v)


class _Capacity(Kind):
    """A charge, or an energy, which is divided by the battery's voltage."""

    def __init__(self, voltage_v: float) -> None:
        self.voltage_v = voltage_v

    def parse(self, raw: object, folder: Path) -> float:
        if split_quantity(scalar(raw))[1] in UNITS["J"]:
            return Quantity("J", 1e-6, 1e8).parse(raw, folder) / self.voltage_v
        return Quantity("C", 1e-6, 1e7).parse(raw, folder)


def read_battery(path: Path, name: str) -> Battery:
    fields = open_fields(path, _KEYS, "a battery")
    voltage_v = fields.need("voltage", _VOLTS, "3 V")
    kind = _Capacity(voltage_v)
    capacity_c = fields.need("capacity", kind, "220 mAh")
    low_c = fields.get("low", kind, capacity_c * (1 - ASSUMED_SPREAD))
    high_c = fields.get("high", kind, capacity_c * (1 + ASSUMED_SPREAD))
    if not low_c <= capacity_c <= high_c:
        raise fields.entries["capacity"].error("the capacity must lie between `low` and `high`.")
    cut_off_v = fields.get("cut_off", _VOLTS)
    if cut_off_v and cut_off_v >= voltage_v:
        raise fields.entries["cut_off"].error(f"cut_off must be below the voltage, {voltage_v:g} V.")
    ranged = "low" in fields and "high" in fields
    return Battery(
        name=name,
        title=fields.text("title", name),
        voltage_v=voltage_v,
        capacity_c=capacity_c,
        low_c=low_c,
        high_c=high_c,
        range=fields.text("range", "as given" if ranged else f"assumed, {ASSUMED_SPREAD:.0%} off"),
        cut_off_v=cut_off_v,
        usable=_usable(fields, voltage_v, cut_off_v),
        self_discharge_per_year=fields.get("self_discharge_per_year", Share(), 0.0),
        shelf_life_s=fields.get("shelf_life", Quantity("s", 1, 100 * YEAR_S)),
        rechargeable=fields.get("rechargeable", Flag(), False),
        source=fields.text("source", name),
        verified=fields.verified(),
        note=fields.text("note"),
    )


def _usable(fields: Fields, voltage_v: float, cut_off_v: float | None) -> tuple[tuple[float, float], ...]:
    """All of the capacity by the cut-off and none at the full voltage, unless the file says otherwise."""
    curve = {cut_off_v: 1.0, voltage_v: 0.0} if cut_off_v else {}
    if entry := fields.entries.get("usable"):
        if not isinstance(entry.value, dict):
            raise entry.error("usable must map voltages to shares, as in `usable: {2.1 V: 80%}`.")
        for volts, share in entry.value.items():
            curve[value_of(Entry(volts, share.where), _VOLTS, "usable")] = value_of(share, Share(), "usable")
        shares = [curve[volts] for volts in sorted(curve)]
        if shares != sorted(shares, reverse=True):
            raise entry.error("usable: a node that stops at a higher voltage cannot get a larger share.")
    return tuple(sorted(curve.items()))
