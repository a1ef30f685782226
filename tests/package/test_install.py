"""Setting up: the tools, and the package as a wheel."""

import json
import platform
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from command import ROOT, motewatt

from motewatt.errors import ToolError
from motewatt.tools.toolchain import install
from motewatt.tools.toolchain.renode_core import dependencies_without_core


@pytest.fixture
def tools(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTEWATT_TOOLS", str(tmp_path / "tools"))
    return tmp_path / "tools"


def left_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".lock")


def fake_download(calls, then=None):
    def download(staging, prefix):
        calls.append(staging)
        parts = install.Tools(staging / "prefix")
        for path in (parts.clang, parts.lld, parts.dotnet, parts.renode / "Renode.dll"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            time.sleep(0.02)
        if then:
            raise then

    return download


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the channel is made for linux-64")
def test_a_download_that_fails_leaves_nothing_and_gives_status_3(tools, tmp_path):
    """The channel lists the packages, and holds none of them."""
    listed = {
        f"{name}-{version}-0.conda": {"name": name, "version": version, "build": "0", "build_number": 0}
        for name, version in install.PINS.items()
    }
    for subdir, packages in (("linux-64", listed), ("noarch", {})):
        (tmp_path / "channel" / subdir).mkdir(parents=True)
        index = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": packages}
        (tmp_path / "channel" / subdir / "repodata.json").write_text(json.dumps(index))
    channel = {"MOTEWATT_CHANNEL": (tmp_path / "channel").as_uri()}
    status, output = motewatt("run", "--set", "app=bench", "--set", "board=z1", cwd=tmp_path, env=channel)
    assert (status, "Nothing was kept" in output) == (3, True)
    assert left_in(tools) == []
    assert not list(tmp_path.glob("results/*"))


_CRASHES_AT_SHUTDOWN = """
import atexit, os
from unittest.mock import AsyncMock, Mock
atexit.register(os.abort)
Gateway = VirtualPackage = Mock()
solve, install = AsyncMock(), AsyncMock(side_effect={})
"""


def test_a_crash_of_the_downloader_at_shutdown_changes_neither_outcome(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "rattler.py").write_text(_CRASHES_AT_SHUTDOWN.format(None))
    install._download(tmp_path / "staging", tmp_path / "prefix")
    (tmp_path / "rattler.py").write_text(_CRASHES_AT_SHUTDOWN.format("OSError('no route')"))
    with pytest.raises(ToolError, match="no route"):
        install._download(tmp_path / "staging", tmp_path / "prefix")


@pytest.mark.parametrize(
    ("cause", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError("reset"), ToolError)]
)
def test_an_interrupted_installation_leaves_nothing(tools, monkeypatch, cause, raised):
    monkeypatch.setattr(install, "_download", fake_download([], cause))
    with pytest.raises(raised):
        install.ensure_tools()
    assert (left_in(tools), install.installed_tools()) == ([], None)


def test_concurrent_first_runs_install_once_over_what_a_killed_one_left(tools, monkeypatch):
    (tools / "installing/prefix/junk").mkdir(parents=True)
    calls = []
    monkeypatch.setattr(install, "_download", fake_download(calls))
    with ThreadPoolExecutor(3) as pool:
        (found,) = set(pool.map(lambda _: install.ensure_tools(), range(3)))
    assert (len(calls), left_in(tools), left_in(found.prefix)) == (
        1,
        [found.prefix.name],
        ["bin", "lib", "libexec"],
    )


def test_the_wheel_runs_from_another_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site packages")
    (tmp_path / "work").mkdir()
    where = {"cwd": tmp_path / "work", "env": {"PYTHONPATH": tmp_path / "site packages"}}
    status, output = motewatt("run", "quickstart", "--set", "hops=2", "--set", "payload=16", **where)
    assert (status, "0 failed" in output) == (0, True)
    assert (tmp_path / "work/results/quickstart/report.html").exists()
    assert (tmp_path / "site packages/motewatt/data/robot-tests").is_dir()


def test_the_link_to_renodes_core_comes_back(tmp_path):
    """A copy of the tools, such as CI's cache, may have left out links."""
    tools = install.Tools(tmp_path)
    tools.renode.mkdir(parents=True)
    (tools.renode / "Infrastructure.dll").write_text("core")
    libraries = {"Renode": {"runtime": {"Infrastructure.dll": {}, "Renode.dll": {}}}}
    listed = {"runtimeTarget": {"name": "net"}, "targets": {"net": libraries}}
    (tools.renode / "Renode.deps.json").write_text(json.dumps(listed))
    for _ in range(2):
        written = json.loads(dependencies_without_core(tools).read_text())
        assert list(written["targets"]["net"]["Renode"]["runtime"]) == ["Renode.dll"]
        link = tools.renode / "core" / "Infrastructure"
        assert link.read_text() == "core"
        link.unlink()
