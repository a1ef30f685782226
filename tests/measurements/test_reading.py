"""Measurement files as spreadsheets save them and people type them."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from motewatt.analysing.measurements.formula import parse_formula
from motewatt.analysing.measurements.read import read_measurements
from motewatt.errors import InputError
from motewatt.results.columns import result_columns

COLUMNS = result_columns({})
EXPECTED = [
    ({"cipher": "aes-hw", "payload": "16"}, 1.5e-6),
    ({"cipher": "aes-hw", "payload": "1024"}, 1234.5e-6),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "lab.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_measurements(tmp_path / "lab.csv", "test", COLUMNS)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "cipher,payload,energy_uj\naes-hw,16,1.5\naes-hw,1024,1234.5\n",
        "\ufeffCipher;Payload (bytes);Energy (µJ)\r\nAES_HW;16;1,5\r\n;;\r\naes-hw;1024;1.234,5\r\n",
        'My bench, May,,\n\ncipher,payload,energy_j [uJ],\naes-hw,16.0,1.5,\naes-hw,1024,"1,234.5",\n',
        "sep=;\ncipher;payload;energy_j\naes-hw;16;1,5E-06\naes-hw;1024;1 234,5 uJ\n",
        "cipher\tpayload\tenergy in mJ\tdate\naes-hw\t16\t.0015\t1/2/24\naes-hw\t1024\t1.2345\n".encode(
            "utf-16"
        ),
        "cipher,payload,quantity,value\naes-hw,16,energy_j,1.5 µJ\naes-hw,32,energy_j,n/a\n"
        "aes-hw,1 KiB,energy_mj,1.2345".encode("cp1252"),
    ],
)
def test_spellings(read, content):
    figures = read(content).figures
    assert [(figure.where, pytest.approx(figure.value)) for figure in figures] == EXPECTED
    assert {figure.quantity for figure in figures} == {"energy_j"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "lab.csv: needs a header"),
        ("payload,joules\n16,1", "lab.csv:1: the header `payload,joules` names nothing that was measured"),
        ("paylod,energy_uj\n16,1", "lab.csv:1: 'paylod' is not a column .* Did you mean 'payload'"),
        ("payload,energy\n16,1", "Did you mean 'energy_j'"),
        ("payload,Time (ms)\n16,1", "the row gives no `phase`. The time of a call is `cipher_s`"),
        ("payload,energy (ms)\n16,1", "has the wrong unit for energy_j"),
        ("payload,energy (MJ)\n16,1", "could be mega- or milli-"),
        ("payload,cycles,cycles\n16,1,2", "'cycles' is given twice"),
        ("payload,energy_uj\n16,1\n32,1,5", "lab.csv:3: has 3 cells, but the header has 2"),
        ('payload,cycles\n16,"12,345"', "lab.csv:2: the comma in '12,345' is ambiguous"),
        ("payload;cycles\n16;1,5\n32;12.345", "lab.csv:3: the point in '12.345' is ambiguous"),
        ("payload,energy_uj\n16,3 ms", "lab.csv:2: '3 ms' has the wrong unit"),
        ("payload,energy_uj\nmany,3", "lab.csv:2: payload: 'many' is not a number"),
        ("payload,energy_uj\n16,1e999", "is too large"),
        ("quantity,value\ncipher_s + energy_j,1", "adds things that have different units"),
        ("quantity,value\ncipher_z / cipher_s,1", "is not a time, an energy|Did you mean 'cipher_s'"),
        ("quantity,value\ncycles ** 9,1", "may hold only result columns"),
        ("quantity,value\ncycles[colour=red],1", "'colour' is not a key"),
        ("cycles,what_if\n1,Twice: 2 * cipher_s", "lab.csv:2: the what_if `2 . cipher_s` has another unit"),
        ("cycles,what_if\n1,the cable was long", "lab.csv:2: cannot read `the cable was long`"),
        ("cycles,evidence\n1,cycles[hops=1]2", "lab.csv:2: cannot read"),
        ("cycles,what_if\n1,Twice: 2 * cycels", "Did you mean 'cycles'"),
        ("tx_j,rx_j,what_if\n1,2,2 * tx_j", "could stand for `tx_j` or for `rx_j`"),
        ("cycles\n" + "1\n" * 5001, "more than the limit of 5,000 rows"),
    ],
)
def test_mistakes(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("keys", ["interval=500 ms hops=2", "interval = 0.5s, hops=2,"])
def test_a_value_in_brackets_may_have_a_space_before_its_unit(keys):
    assert parse_formula(f"tx_j[{keys}]").terms[0].where == {"interval": "0.5", "hops": "2"}


def test_a_what_if_stands_for_the_value_that_has_its_unit(read):
    time, energy = read("cipher_us,tx_j,rx_j,What if\n1,2,n/a,Twice: 2 * tx_j").figures
    assert (time.what_if, energy.what_if) == ("", "Twice: 2 * tx_j")


PIECES = [
    "payload",
    "cycles",
    "energy_uj",
    "quantity",
    "value",
    "evidence",
    "what_if",
    "cipher_s",
    "16",
    "1.5",
    "ms",
    "\n",
]


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*PIECES, *',,,;"()[]=:+/<%#_. ']), max_size=14), st.booleans())
def test_anything_is_read_or_refused(read, pieces, with_header):
    try:
        assert read("value,quantity\n1," * with_header + "".join(pieces)).figures
    except InputError as error:
        assert "lab.csv" in str(error)


@pytest.mark.parametrize(
    ("text", "unit", "is_ratio"),
    [
        ("100 * (cipher_s + setup_s)", "s", False),
        ("tx_j / tx_s * charge_c / energy_j", "A", False),
        ("cycles / cycles[cipher=tea, payload=8]", "", True),
        ("rx_j / tx_j", "", True),
        ("(cycles[payload=32] - cycles) / 2", "", False),
    ],
)
def test_formulas_know_their_unit(text, unit, is_ratio):
    assert (parse_formula(text).unit, parse_formula(text).is_ratio) == (unit, is_ratio)
