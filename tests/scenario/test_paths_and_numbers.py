"""Values that look like something else: paths with dots and commas, numbers with thousands marks."""

import pytest

from motewatt.errors import InputError
from motewatt.scenario.load import load_scenario, parse_settings

HARVEST = "time_h,power_uw\n0,0\n8,120\n"


def points(*settings, scenario=None):
    loaded = load_scenario(scenario, parse_settings(["app=bench", "board=cc2538", *settings]))
    return [draft.point for draft in loaded.drafts]


@pytest.mark.parametrize("key", ["harvest", "battery", "model"])
@pytest.mark.parametrize(
    "name",
    ["../../h.csv", "..\\..\\h.csv", "1..5.csv", "2024.csv", "1..5/h", "a..b step 2.csv", "~h.csv", "../.h"],
)
def test_a_path_is_no_range_and_no_power(tmp_path, key, name):
    folder = tmp_path / "a" / "b"
    file = folder / name.replace("\\", "/")
    folder.mkdir(parents=True)
    file.parent.mkdir(exist_ok=True)
    file.write_text(HARVEST)
    (folder / "s.yaml").write_text(f"{key}: {name}\nname: 1..3\ndescription: from 1..3\n")
    (point,) = points(scenario=folder / "s.yaml")
    value = getattr(point, key)
    assert getattr(value, "default", value).path == file.resolve()


@pytest.mark.parametrize("name", ["sun,shade.csv", "[old] sun.csv"])
def test_a_file_in_an_option_keeps_its_commas_and_brackets(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(HARVEST)
    assert [point.cell("harvest") for point in points(f"harvest={name}")] == [name]


def test_a_missing_path_is_named_as_one_and_a_range_of_powers_still_sweeps():
    with pytest.raises(InputError, match=r"there is no file '\.\./\.\./sun\.csv'"):
        points("harvest=../../sun.csv")
    assert [point.cell("harvest") for point in points("harvest=0..40 uW step 20")] == [0, 20e-6, 40e-6]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("payload=1,024", "Write 1024 for one value, or 1,24 for two"),
        ("payload=[16, 1,024]", "'1,024' is ambiguous"),
        ("payload=1.000", "Write 1000 or 1"),
        ("coprocessor_baud=57.600", "Write 57600"),
        ("harvest={1: '1,200 uW'}", "ambiguous"),
    ],
)
def test_a_thousands_mark_in_a_scenario_is_refused(setting, words):
    with pytest.raises(InputError, match=words):
        points(setting)


def test_plain_lists_and_decimals_are_not_doubted():
    assert [point.payload for point in points("payload=16,128")] == [16, 128]
    assert points("harvest=6.302 mW")[0].cell("harvest") == 6.302e-3
