"""The plug-in's DirectShell does what Renode's own Monitor and .repl loader do, only faster."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from motewatt.preparing.apps import app_for
from motewatt.producing.engines import EngineOptions
from motewatt.producing.engines.renode.engine import RenodeEngine
from motewatt.producing.engines.renode.monitor import CommandError, Monitor
from motewatt.producing.engines.renode.script import TRACE_FILE, script
from motewatt.producing.engines.renode.spare import spare_renode
from motewatt.running.lab import Lab
from motewatt.scenario.load import load_scenario, parse_settings
from motewatt.tools.toolchain.plugin import ensure_plugin
from motewatt.values.boards import board_names, load_board
from motewatt.workflows.run import check_scenario


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    top = tmp_path_factory.mktemp("shells")
    (top / "firmware").mkdir()
    (top / "points" / "one").mkdir(parents=True)
    return top / "points" / "one"


@pytest.fixture(scope="module")
def shells(folder):
    with (
        closing(Monitor(ensure_plugin(), folder)) as renodes,
        closing(Monitor(ensure_plugin(), folder, direct=True)) as direct,
    ):
        yield renodes, direct


@pytest.fixture(scope="module")
def lab():
    with Lab() as lab:
        yield lab


def job_on(board, lab):
    app = "relay" if load_board(board).radio else "bench"
    (task,) = check_scenario(
        load_scenario(None, parse_settings([f"app={app}", f"board={board}", "profile=on"]))
    )
    return app_for(task.point).prepare(task.point, lab.simulate).job


@pytest.mark.parametrize("board", board_names())
def test_a_point_gives_the_same_trace_without_the_monitor(board, folder, shells, lab):
    job = job_on(board, lab)
    (folder / "run.resc").write_text(script(job))
    (folder / f"{board}.repl").write_text(load_board(board).repl.read_text())
    for image in job.images:
        (folder / "../../firmware" / image.file_name).write_bytes(image.elf)
    traces = []
    for shell in shells:
        assert "Ran " in shell.run("Clear", "include @run.resc")[-1]
        traces.append((folder / TRACE_FILE).read_bytes())
    assert traces[0] == traces[1]


def test_no_board_needs_the_monitor(lab):
    """It notes its settings as it starts."""

    def has_started():
        settings = Path(f"/proc/{engine.monitor.process.pid}/cwd").resolve().rglob("config")
        return any("[monitor]" in path.read_text() for path in settings)

    with closing(RenodeEngine(EngineOptions())) as engine:
        for board in board_names():
            assert next(engine.run([job_on(board, lab)])).fault is None
            assert not has_started(), board
        engine.monitor.run("mote Id")
        assert has_started()


@pytest.mark.parametrize("board", board_names())
def test_a_machine_has_the_same_parts_at_the_same_places(board, folder, shells):
    (folder / "board.repl").write_text(load_board(board).repl.read_text())
    commands = ("Clear", 'mach create "one"', "machine LoadPlatformDescription @board.repl", "peripherals")
    theirs, ours = ([line for line in shell.run(*commands) if "(one)" not in line] for shell in shells)
    assert any("cpu" in line for line in ours)
    assert ours == theirs


LAYOUTS = {
    "Windows's line ends": ("\n", "\r\n"),
    "a narrower indent": ("    ", "  "),
    "comments after values": ("mote: mote", "mote: mote // its own"),
    "a range with its end": ("<0x40001000, +0x1000>", "<0x40001000, 0x40001FFF>"),
    "a missing semicolon": ("sysbus 0x0;", "sysbus 0x0"),
    "an argument twice": ("    fill: 0xFF\n", "    fill: 0xFF\n    fill: 0\n"),
    "a name that is not there": ("nvic@5", "nobody@5"),
    "a flag for a number": ("fill: 0xFF", "fill: true"),
    "a keyword for a name": ("\nsram:", "\nreset:"),
    "a word for a number": ("hz: 48000000", "hz: NaN"),
    "a frequency in hexadecimal": ("hz: 48000000", "hz: 0x2DC6C00"),
    "one output wired twice": ("IRQ -> nvic@5", "IRQ -> nvic@5\n    IRQ -> nvic@6"),
    "a carriage return in a comment": ("\nsram:", "\n// was:\rsram:"),
    "three quotation marks in a comment": ("// The last", "// ''' The last"),
    "a stray line": ("\nsram:", "\nstray\nsram:"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_layout_or_a_mistake_means_what_it_does_to_renode(layout, folder, shells):
    def outcome(shell):
        try:
            shell.run("Clear", 'mach create "one"', "machine LoadPlatformDescription @laid.repl")
            return [line for line in shell.run("peripherals") if "(one)" not in line]
        except CommandError as error:
            return re.search(r"Error E\d+", str(error))[0]

    text = load_board("cc2650").repl.read_text()
    assert LAYOUTS[layout][0] in text
    (folder / "laid.repl").write_text(text.replace(*LAYOUTS[layout]))
    assert outcome(shells[1]) == outcome(shells[0])


def test_the_monitor_finds_the_symbols_of_a_file_that_it_did_not_load(folder, shells, lab):
    (folder / "z1.repl").write_text(load_board("z1").repl.read_text())
    (folder / "z1.elf").write_bytes(job_on("z1", lab).images[0].elf)
    start = (
        "Clear",
        'mach create "one"',
        "machine LoadPlatformDescription @z1.repl",
        "sysbus LoadELF @z1.elf",
    )
    theirs, ours = (shell.run(*start, 'sysbus GetAllSymbolAddresses "hal_init"') for shell in shells)
    assert "0x" in "".join(ours)
    assert [line for line in ours if "0x" in line] == [line for line in theirs if "0x" in line]


def test_what_it_does_not_know_goes_to_the_monitor(folder, shells):
    device = "thermometer: Sensors.TMP103 @ mote new Motes.Buses.OnI2c { address: 0x70 }"
    (folder / "more.repl").write_text(f"{load_board('z1').repl.read_text()}\n{device}\n")
    (folder / "more.resc").write_text("$id=7\nmote Id $id\n")
    start = ("Clear", 'mach create "one"', "machine LoadPlatformDescription @more.repl", "include @more.resc")
    answers = shells[1].run(
        *start, "mote.thermometer Temperature 42", "mote.thermometer Temperature", "mote Id"
    )
    assert answers == ["42", "0x00000007"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("emulation RunMotesTo 5", "Give StartMotes"),
        ("emulation Nonsense", "Nonsense"),
        ("nobody Id 1", "No such command"),
        ('mote Id "one"', "Id"),
        ("include @missing.resc", "missing.resc"),
    ],
)
def test_a_command_that_fails_says_why_and_ends_its_line(folder, shells, command, cause):
    (folder / "z1.repl").write_text(load_board("z1").repl.read_text())
    direct = shells[1]
    direct.run("Clear", 'mach create "one"', "machine LoadPlatformDescription @z1.repl")
    with pytest.raises(CommandError, match=cause):
        direct.run(command, "mote Id 5")
    assert direct.run("mote Id") == ["0x00000001"]


def test_a_renode_that_has_grown_is_replaced_between_jobs(lab, monkeypatch):
    job = job_on("uno", lab)
    with closing(RenodeEngine(EngineOptions())) as engine:
        first, second = (engine.monitor for _ in engine.run([job, job]))
        assert first is second and 50 < first.resident_mb() < 900
        monkeypatch.setattr(first, "resident_mb", lambda: 901)
        assert next(engine.run([job])).fault is None
        assert engine.monitor is not first and first.process.poll() is not None


def test_an_engine_takes_the_spare_renode_and_one_that_is_not_taken_is_ended(lab):
    job = job_on("uno", lab)
    children = Path("/proc/thread-self/children")
    before = set(children.read_text().split())
    with spare_renode(EngineOptions().memory_limit_mb), closing(RenodeEngine(EngineOptions())) as engine:
        (spare,) = set(children.read_text().split()) - before
        assert next(engine.run([job])).fault is None
        assert engine.monitor.process.pid == int(spare)
    with spare_renode(EngineOptions().memory_limit_mb):
        assert set(children.read_text().split()) > before
    assert set(children.read_text().split()) == before
