"""Text that is not ASCII, under a locale that knows nothing else."""

import os
import subprocess
import sys

from command import ROOT, motewatt

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def write_study(folder):
    folder.mkdir()
    (folder / "Sonne µ.csv").write_text("time_h,power (µW)\n0,0\n8,120\n", "utf-8")
    (folder / "Maße.csv").write_text("# Prüfstand\ncipher_us\n150\n", "utf-8")
    (folder / "ä.yaml").write_text(
        "app: bench\nboard: cc2538\ndescription: 測定\nharvest: Sonne µ.csv\nmeasurements: Maße.csv\n",
        "utf-8",
    )


def test_names_paths_and_contents_stay_as_written(tmp_path):
    write_study(tmp_path / "Übung")
    status, output = motewatt("run", "Übung/ä.yaml", "--set", "name=Größe", "-j", 1, cwd=tmp_path, env=ASCII)
    assert status == 0, output
    assert "results/Größe/report.html" in output
    assert "µJ" in output
    report = (tmp_path / "results" / "Größe" / "report.html").read_text("utf-8")
    assert all(word in report for word in ("Größe", "測定"))
    manifest = (tmp_path / "results" / "Größe" / "manifest.json").read_text("utf-8")
    assert all(word in manifest for word in ("Maße.csv", "Prüfstand", "Sonne µ.csv"))


def test_the_python_api_runs_there_too(tmp_path):
    write_study(tmp_path / "study")
    program = (
        "import motewatt; assert motewatt.run('study', name='Gr\\xf6\\xdfe', jobs=1, progress=False).passed"
    )
    environment = {**os.environ, **ASCII, "PYTHONPATH": str(ROOT / "src")}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    assert "Größe" in (tmp_path / "results" / "study" / "results.csv").read_text("utf-8")


def test_an_argument_in_a_legacy_encoding_is_read(cli, tmp_path):
    name = "name=Größe".encode("cp1252").decode(errors="surrogateescape")
    assert cli("run", "--set", "app=bench", "--set", "board=cc2538", "--set", name, "--out", tmp_path)[0] == 0
    assert "Größe" in (tmp_path / "results.csv").read_text("utf-8")
