import shutil
import subprocess
import xml.etree.ElementTree as ET

import pytest
from command import ROOT

from motewatt.presenting.ci.summary import escape

LINE = "app: relay\nboard: cc2538\nhops: [1, 2]\npackets: 3\n"


@pytest.fixture
def run_text(cli, tmp_path):
    def run_text(text, out="out"):
        (tmp_path / "s.yaml").write_text(text)
        return cli("run", tmp_path / "s.yaml", "--out", tmp_path / out)

    return run_text


def failures(folder):
    return [
        case.get("name") + ": " + case[0].text
        for case in ET.parse(folder / "junit.xml").findall(".//*[failure]")
    ]


def test_a_budget_holds_at_its_limit_and_breaks_just_under_it(run, run_text, tmp_path):
    most = (
        run(app="relay", board="cc2538", hops=[1, 2], packets=3)
        .table.query("role == 'source'")["energy_j"]
        .max()
    )
    budget = "budgets: [{column: energy_j, max: %.15g uJ, where: {role: Source}}]"
    assert run_text(LINE + budget % (most * 1e6))[0] == 0
    assert failures(tmp_path / "out") == []
    status, output = run_text(LINE + budget % (most * 0.9999e6))
    assert (status, "FAILS: energy_j at most" in output) == (1, True)
    assert "on node 1" in failures(tmp_path / "out")[0]
    assert "FAILS" in (tmp_path / "out/summary.md").read_text()


@pytest.mark.parametrize(
    ("budget", "status"),
    [
        ("{column: delivered, min: 3}", 0),
        ("{column: delivered, min: 4}", 1),
        ("{column: lifetime_s, min: 1 day, max: 200 years}", 0),
        ("{column: lifetime_s, min: 100 years, max: 200 years}", 1),
        ("{column: flash_bytes, max: 100 B, where: {node: 1..2, hops: [2]}}", 1),
        ("{column: energy_per_call_j, max: 1 mJ, where: {phase: setup}}", 0),
        ("{column: cycles, max: 10, where: {phase: cipher, role: source}}", 1),
    ],
)
def test_budgets_on_other_columns_and_on_phases(run_text, budget, status):
    assert run_text(f"{LINE}budgets: [{budget}]")[0] == status


@pytest.mark.parametrize(
    ("budget", "said"),
    [
        ("{column: energy, max: 2 mJ}", "Did you mean 'energy_j'?"),
        ("{column: energy_j, max: 2 s}", "wrong unit"),
        ("{column: energy_j, max: 2}", "needs a unit"),
        ("{column: energy_j}", "needs a `column` and a `max`"),
        ("{column: energy_j, max: 2 mJ, where: {rol: sink}}", "Did you mean 'role'?"),
        ("{column: energy_j, max: 2 mJ, where: {role: sorce}}", "Did you mean 'source'?"),
        ("{column: energy_j, max: 2 J, where: {hops: 7}}", "no row with a value matches"),
    ],
)
def test_a_budget_that_can_judge_nothing_is_an_error(run_text, budget, said):
    status, output = run_text(f"{LINE}budgets:\n  - {budget}")
    assert (status, "s.yaml:6: " in output, said in output) == (2, True, True)


@pytest.fixture
def versions(run_text, tmp_path):
    """Results of a function that loops 1,000 times, and of its later version that calls a slow helper too."""
    text = "app: bench\nboard: cc2538\nsource: f.c\nfunction: f\nprofile: true\npayload: [%s]\n"
    for name, loops, payloads in (("base", 0, "16, 32"), ("new", 100, "16, 48")):
        (tmp_path / "f.c").write_text(
            "#include <stddef.h>\n#include <stdint.h>\n"
            f"__attribute__((noinline)) void helper(void) {{ for (volatile int i = 0; i < {loops}; i++); }}\n"
            "void f(uint8_t *d, size_t n) { helper(); for (volatile int i = 0; i < 1000; i++); }\n"
        )
        assert run_text(text % payloads, name)[0] == 0
    return tmp_path / "base", tmp_path / "new"


def test_compare_names_the_node_state_phase_and_function_that_grew(cli, versions, tmp_path):
    status, output = cli("compare", *versions, "--tolerance", "5", "--out", tmp_path / "diff")
    assert status == 1
    assert output.strip() == (tmp_path / "diff/summary.md").read_text().strip()
    (row,) = (line for line in output.splitlines() if line.startswith("| payload=16 | 1 |"))
    assert all(word in row for word in ("energy_j", "cycles", "CPU +", "cipher +", "helper +"))
    assert "### Only in the base\n\n- payload=32 node 1" in output
    assert "### Only in the new results\n\n- payload=48 node 1" in output
    assert len(failures(tmp_path / "diff")) == 1


def test_compare_passes_within_the_tolerance_and_on_a_gain(cli, versions):
    base, new = versions
    status, output = cli("compare", base, new, "--tolerance", "15%")
    assert (status, "in rows that pass" in output, "helper +" in output) == (0, True, True)
    assert cli("compare", base, base, "--tolerance", "0")[0] == 0
    status, output = cli("compare", new, base)
    assert (status, "### Better" in output) == (0, True)
    assert cli("compare", base, new, "--out", new)[0] == 2
    assert (new / "results.csv").exists()


def test_compare_fails_on_a_point_that_stopped_working(cli, run_text, versions, tmp_path):
    (tmp_path / "f.c").write_text("void f(unsigned char *d, unsigned n) { __builtin_trap(); }\n")
    run_text((tmp_path / "s.yaml").read_text(), "broken")
    status, output = cli("compare", versions[1], tmp_path / "broken", "--tolerance", "1000")
    assert (status, "failed: " in output) == (1, True)


def test_compare_of_unrelated_results_says_how_they_differ(cli, run):
    status, output = cli("compare", *(run(app="bench", board=board).folder for board in ("z1", "cc2538")))
    assert (status, "They differ in board" in output) == (2, True)


def test_markdown_keeps_text_as_text():
    assert escape("<b>|[a](b) @all *x* energy_j") == r"&lt;b&gt;\|\[a\](b) &#64;all \*x\* energy_j"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_github_example_passes_actionlint():
    result = subprocess.run(["actionlint", ROOT / "docs/examples/energy.yml"], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
