"""The studies' data and scenarios, without running them. robot-tests/papers/ runs them."""

import csv

import pytest

from motewatt.analysing.measurements.formula import normal, parse_formula
from motewatt.analysing.measurements.read import read_measurements
from motewatt.scenario.load import load_scenario
from motewatt.workflows.run import check_scenario, manifest_for

PAPERS = load_scenario("papers")


@pytest.fixture(scope="module")
def figures():
    columns = manifest_for(PAPERS).columns
    files = [
        read_measurements(file.path, part.name, columns)
        for part in PAPERS.parts
        for file in part.measurements
    ]
    assert all(file.comment and not file.ignored for file in files)
    return {file.file: (file.scenario, file.figures) for file in files}


def test_every_figure_has_a_point_that_can_run(figures):
    tasks = check_scenario(PAPERS)
    assert [str(task.problem) for task in tasks if task.problem] == []
    points = [{(key, normal(cell)) for key, cell in task.cells().items()} for task in tasks]
    for file, (scenario, listed) in figures.items():
        for figure in listed:
            for term in parse_formula(figure.quantity).terms:
                where = {"scenario": scenario, **figure.where, **term.where}
                wanted = {pair for pair in where.items() if pair[0] not in ("node", "role", "phase")}
                assert any(wanted <= point for point in points), f"{file}:{figure.line}"


def test_no_comma_in_a_note_shifts_a_cell():
    for path in (file.path for part in PAPERS.parts for file in part.measurements):
        rows = csv.reader(line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
        assert len({len(row) for row in rows}) == 1, path.name


@pytest.mark.parametrize(
    ("table", "file", "scales"),
    [
        ("tsao-2019-cc2650", "tsao-calls", {"duration_ms_per_100": 1e-3, "energy_nj_per_100": 1e-9}),
        ("hung-2018-cc1310", "hung-hsu-air", {"transmit_us": 1e-6}),
        ("hung-2018-cc1310", "hung-hsu-costs", {"encrypt_us": 1e-6}),
        ("hung-2018-cc1310", "hung-hsu-currents", {"encrypt_current_ma": 1e-3, "transmit_current_ma": 1e-3}),
        ("forte-atmega328p-rounds", "forte-uno-rounds", {"encrypt_ms": 1e-3, "decrypt_uj": 1e-6}),
        ("forte-atmega328p-rounds", "forte-uno-savings", {"encrypt_saving_pct": 0.01}),
        ("forte-atmega328p-sizes", "forte-uno-savings", {"decrypt_saving_pct": 0.01}),
        ("forte-z1", "forte-z1", {"full_ms": 1e-3, "full_uj": 1e-6, "one_round_ms": 1e-3}),
        ("forte-z1", "forte-z1", {"one_round_uj": 1e-6}),
        ("forte-z1", "forte-z1-savings", {"saving_pct": 0.01}),
        ("forte-z1", "forte-z1-radio", {"rx_mj": 1e-3, "tx_mj": 1e-3}),
    ],
)
def test_the_papers_tables_are_all_there(shared, figures, table, file, scales):
    ours = [figure.value for figure in figures[f"{file}.csv"][1]]
    for row in csv.DictReader((shared / "papers" / f"{table}.csv").read_text().splitlines()):
        for column, scale in scales.items():
            assert not row[column] or pytest.approx(float(row[column]) * scale, rel=1e-9) in ours
