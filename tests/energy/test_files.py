"""Users' own models, batteries and harvest series."""

import pytest
from pydantic import ValidationError

from motewatt.errors import BadKeyError, PointSkipped
from motewatt.values.boards import board_names
from motewatt.values.paths import MODELS
from motewatt.values.trace import State

FIVE_FIGURES = """\
voltage: 3.3 V
cpu:
  active: 2 mA
  lpm: 50 uA
  deep_lpm: 1 uA
radio:
  rx: 10 mA
  tx: 12 mA
"""


def model(pricing, text, board="cc2538"):
    return pricing(board, {"mine.yaml": text}, model="mine.yaml")


@pytest.mark.parametrize("board", board_names())
def test_the_starter_fits_every_board(pricing, board):
    starter = model(pricing, (MODELS / "templates" / "model.yaml").read_text(), board)
    assert starter.current_a(State(cpu="active")) == pytest.approx(4.2e-3)


def test_five_figures_are_enough_however_they_are_saved(pricing):
    typed = (
        FIVE_FIGURES.replace("50 uA", "0.165mW")
        .replace("rx", "RX")
        .replace("1 uA", "1 µA")
        .replace("  ", "\t")
    )
    mine = model(pricing, typed.replace("\n", "\r\n").encode("utf-16"))
    states = (State(cpu="active-rc", radio="tx", tx_dbm=7), State(cpu="pm1"), State(cpu="pm2"))
    assert [mine.current_a(state) for state in states] == pytest.approx([14e-3, 50e-6, 1e-6])
    figure = mine.tariff.figure("radio.rx")
    assert (figure.verified, figure.source, "assumed" in figure.range) == ("user", "mine.yaml", True)


def test_a_model_may_change_part_of_a_bundled_one(pricing):
    mine = model(pricing, "extends: datasheet\ncpu: {deep_lpm: 9 uA}\nradio: {tx: 30 mA}\n")
    states = (State(cpu="pm2"), State(cpu="pm1"), State(cpu="active", radio="tx", tx_dbm=7))
    assert [mine.current_a(state) for state in states] == pytest.approx([9e-6, 0.6e-3, 33.9e-3])


def test_an_edited_file_is_read_again(pricing):
    before, after = (model(pricing, text) for text in (FIVE_FIGURES, FIVE_FIGURES.replace("3.3", "5")))
    assert (before.tariff.model.voltage_v, after.tariff.model.voltage_v) == (3.3, 5)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("2 mA", "2", r"mine.yaml:3: cpu.active: '2' needs a unit"),
        ("2 mA", "2 mV", r":3: .*wrong unit"),
        ("2 mA", "-2 mA", r":3: .*out of range"),
        ("2 mA", "", r":3: cpu.active has no value"),
        ("2 mA", "{current: 2 mA, low: 3 mA}", r":3: .*not between"),
        ("2 mA", "{low: 3 mA}", r":3: .*needs `current`"),
        ("  lpm", "  lmp", r":4: 'lmp' is not a key of cpu"),
        ("  lpm: 50 uA\n", "", r":2: .*needs a current for `pm0`, or `lpm`"),
        ("  rx: 10 mA\n", "", r":6: .*give a current for `rx`"),
        ("12 mA", "{0 dBm: 1 mA, 0: 2 mA}", r":8: 0 dBm is given twice"),
        ("12 mA", "{max: 1 mA}", r":8: a level of tx: 'max' is not a number"),
        ("voltage: 3.3 V\n", "", r":1: .*needs `voltage`"),
        ("voltage", "format: 2\nvoltage", r":1: this release reads format 1"),
        ("voltage", "radio_currents: whole-chip\nvoltage", r":1: .*cpu_with_radio"),
        ("voltage", "extends: datashet\nvoltage", r":1: .*Did you mean 'datasheet'"),
        (FIVE_FIGURES, "", r"mine.yaml: a current model must be `key: value` pairs"),
    ],
)
def test_a_bad_model_is_named_with_its_line(pricing, old, new, words):
    with pytest.raises(BadKeyError, match=words):
        model(pricing, FIVE_FIGURES.replace(old, new, 1))


def test_a_model_for_another_board_skips_the_point(pricing):
    with pytest.raises(PointSkipped, match="only: datasheet, openmote"):
        pricing(model="forte")
    with pytest.raises(PointSkipped, match="is for the z1"):
        model(pricing, f"board: Z1\n{FIVE_FIGURES}")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"battery": "cr2023"}, "Did you mean 'cr2032'"),
        ({"harvest": "50"}, "needs a unit"),
        ({"harvest": "-1 mW"}, "out of range"),
        ({"harvest": "sun.csv"}, "no file 'sun.csv'"),
        ({"charge": "50"}, "not a share"),
    ],
)
def test_a_bad_value_says_what_would_work(pricing, keys, words):
    with pytest.raises(ValidationError, match=words):
        pricing(**keys)


def test_batteries_differ_by_node(pricing):
    mine = {"cap.yaml": "voltage: 3 V\ncapacity: 12 J\nrechargeable: yes\n"}
    priced = pricing(files=mine, battery={"1": "cap.yaml", "2": "Mains", "3": "9 V"}, charge={"1": "25%"})
    assert priced.supply(1).lifetime_s(1e-3) == pytest.approx(3000)
    assert priced.supply(2) is None
    assert priced.supply(3).full_j == pytest.approx(0.575 * 3600 * 3), "a regulator burns the other 6 V"
    assert priced.power_of(4).battery == "2xaa"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("voltage: 3 V\n", r":1: .*needs `capacity`"),
        ("voltage: 3 V\ncapacity: 220 mA\n", r":2: .*like '220 mAh'"),
        ("voltage: 3 V\ncapacity: 1 Ah\ncut_off: 4 V\n", r":3: cut_off must be below"),
        ("voltage: 3 V\ncapacity: 1 Ah\nusable: {2 V: 10%, 2.5 V: 90%}\n", r":3: .*larger share"),
    ],
)
def test_a_bad_battery_is_named_with_its_line(pricing, text, words):
    with pytest.raises(BadKeyError, match=words):
        pricing(files={"b.yaml": text}, battery="b.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "time_s,power_w\n0,0.0015\n3600,0\n",
        "\ufeffTime (h);Power [mW];note\r\n0;1,5;sun\r\n\r\n1;0;night\r\n;;\r\n",
        "# my roof\npower\ttime\n1500 µW\t0\n0\t60 min",
        'My roof\n"time_min","power_uw"\n"600","1.5e3"\n"660","0"\n',
    ],
)
def test_a_harvest_series_as_people_save_it(pricing, text):
    (harvest,) = pricing(files={"sun.csv": text}, harvest="sun.csv").harvests.values()
    assert (harvest.steps_s, harvest.powers_w) == ((3600, 3600), (0.0015, 0))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0,1\n5,2\n", r"sun.csv:1: the header needs"),
        ("time,power\n0,5\n", r":2: '5' needs a unit"),
        ("time_s,power_ma\n0,5\n", r":1: 'power_ma' has the wrong unit"),
        ("time_s,power_w\n5,1\n5,1\n", r":3: .*must come after"),
        ("time_s,power_w\n0,-1\n", r":2: .*not between"),
        ("time_s,power_w\n0,1,5\n", r":2: has 3 cells"),
        ("time_s;power_w\n0;0,5\n3.600;0\n", r":3: the point in '3.600' is ambiguous"),
        ("time_s,power_w\n0,n/a\n", r":2: 'n/a' is not a number"),
    ],
)
def test_a_bad_series_is_named_with_its_line(pricing, text, words):
    with pytest.raises(BadKeyError, match=words):
        pricing(files={"sun.csv": text}, harvest="sun.csv")
