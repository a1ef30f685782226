"""Every kind of sheet follows one rule for numbers, quotes and encodings."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motewatt.analysing.measurements.read import read_measurements
from motewatt.errors import InputError
from motewatt.pricing.battery import read_battery
from motewatt.pricing.harvest import read_harvest
from motewatt.results.columns import result_columns
from motewatt.values.files import read_text

COLUMNS = result_columns({})
KINDS = {
    "harvest": (["time_h", "power_uw", "note"], lambda path: read_harvest(path, "h").powers_w),
    "measurements": (
        ["payload", "energy_uj", "note"],
        lambda path: [figure.value for figure in read_measurements(path, "s", COLUMNS).figures],
    ),
}


@pytest.fixture(scope="module", params=KINDS)
def read(request, tmp_path_factory):
    """The values of a column of micro-units, as Python's own CSV writer saves it."""
    header, values_in = KINDS[request.param]
    path = tmp_path_factory.mktemp("sheets") / "sheet.csv"

    def read(delimiter, cells, note="", tail=""):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(
            [header, *([n, c, note] for n, c in enumerate(cells))]
        )
        path.write_bytes((text.getvalue() + tail).encode())
        return [value * 1e6 for value in values_in(path)]

    return read


@pytest.mark.parametrize(
    ("delimiter", "cells", "values"),
    [
        (",", ["6.302", "4"], [6.302, 4]),
        (",", ["1,200", "0.5"], [1200, 0.5]),
        ("\t", ["1,200", "4,000.5"], [1200, 4000.5]),
        ("\t", ["1,200", "1,000,000"], [1200, 1e6]),
        ("\t", ["1,200", "0,250"], [1.2, 0.25]),
        ("\t", ["6.302", "0.5"], [6.302, 0.5]),
        (";", ["1,200", "2,5"], [1.2, 2.5]),
        (";", ["6.302", "1.234,5"], [6302, 1234.5]),
        (";", ["1,200E+03", "1\u202f200,500", "1'200"], [1200, 1200.5, 1200]),
    ],
)
def test_the_rest_of_the_sheet_settles_a_number(read, delimiter, cells, values):
    assert read(delimiter, cells) == pytest.approx(values)


@pytest.mark.parametrize(
    ("delimiter", "cells", "fix"),
    [
        ("\t", ["0", "1,200", "4,000"], "1200 or 1,2"),
        (",", ["0", "1,200"], "1200 or 1,2"),
        (";", ["0", "1,200"], "1200 or 1,2"),
        (";", ["0.5", "1,200"], "1200 or 1,2"),
        ("\t", ["0", "6.302"], "6302 or 6.3020"),
        (";", ["0", "6.302"], "6302 or 6.3020"),
        (",", ["0,5", "6.302"], "6302 or 6.3020"),
        ("\t", ["0,5", "6.302", "0.5"], "6302 or 6.3020"),
    ],
)
def test_what_nothing_settles_is_refused_with_its_line_and_a_fix(read, delimiter, cells, fix):
    with pytest.raises(InputError, match=rf"sheet.csv:3: .* '{cells[1]}' is ambiguous.* Write {fix}\.$"):
        read(delimiter, cells)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("time_h,power_uw,\n0,1,200\n8,5\n", "has 3 cells, but the header has 2"),
        ("time_h;power_uw;day\n0;1.200;26.12\n8;800;26.12\n", "the point in '1.200' is ambiguous"),
    ],
)
def test_a_column_that_is_not_read_does_not_change_a_number(tmp_path, text, said):
    (path := tmp_path / "h.csv").write_text(text)
    with pytest.raises(InputError, match=said):
        read_harvest(path, "h")


def test_a_note_does_not_overrule_the_numbers_or_make_thousands(read):
    assert read(",", ["6.302", "0.5"], note="1,2") == pytest.approx([6.302, 0.5])
    with pytest.raises(InputError, match="ambiguous"):
        read("\t", ["1,200"], note="4.9")


@settings(max_examples=150)
@given(
    st.lists(st.integers(0, 2000) | st.integers(0, 9_000_000), min_size=1, max_size=4),
    st.sampled_from([0, 1, 3]),
    st.sampled_from([".", ".,", ",", ",.", ", ", ".'"]),
    st.sampled_from(",;\t"),
)
def test_a_sheet_from_any_locale_is_read_rightly_or_refused(read, numbers, places, marks, delimiter):
    if (marks, delimiter) == (",.", ","):
        delimiter = ";"  # where the comma is the decimal mark, it is not the delimiter
    values = [number / 10**places for number in numbers]
    cells = [f"{value:,.{places}f}".translate({46: marks[0], 44: marks[1:]}) for value in values]
    try:
        assert read(delimiter, cells) == pytest.approx(values)
    except InputError as error:
        assert "ambiguous" in str(error)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("note", ["dark,\nlights off", 'a\n# 3" lamp\n\nsep=;\n9,9'])
def test_a_quoted_cell_may_have_line_breaks(read, delimiter, note):
    assert read(delimiter, ["0", "120"], note) == pytest.approx([0, 120])


def test_a_quote_that_never_closes_swallows_no_rows(read):
    with pytest.raises(InputError, match=r"sheet.csv:3: a quote .* never closes"):
        read(",", ["1"], tail='5,2,"dark\n6,3,day\n')


@pytest.mark.parametrize(
    "text",
    [
        "Time,Power\nh,[µW]\n0,0\n8,120\n",
        "time_h,power_uw\nh,-\n0,0\n8,120\n",
        "```csv\ntime_h,power_uw\n0,0\n8,\x1b[32m120\x1b[0m\n```\n",
        "time_h,power_uw,\n0,0,dark\n8,120,\n",
        "Time,noon\n" + "logger,on\n" * 50 + "time in h;power in uW\n0;0\n8;120\n",
    ],
    ids=range(5),
)
def test_what_stands_around_the_values(tmp_path, text):
    (tmp_path / "h.csv").write_bytes(text.encode())
    harvest = read_harvest(tmp_path / "h.csv", "h")
    assert (harvest.steps_s, harvest.powers_w) == ((28800, 28800), (0, 120e-6))


def test_a_battery_with_a_thousands_mark_is_refused(tmp_path):
    (tmp_path / "b.yaml").write_text("voltage: 3 V\ncapacity: 2,850 mAh\n")
    with pytest.raises(InputError, match=r"b.yaml:2: .*'2,850 mAh' is ambiguous"):
        read_battery(tmp_path / "b.yaml", "b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "µ", "Größe: 5 µs – “25 °C”\n", "a: 1\n" * 9000 + "# é\n"], ids=range(4)
)
def test_text_comes_back_as_it_was_saved(tmp_path, capsys, encoding, text):
    (tmp_path / "t").write_bytes(text.encode(encoding) if text else b"")
    assert read_text(tmp_path / "t") == text
    assert capsys.readouterr().err == ""
