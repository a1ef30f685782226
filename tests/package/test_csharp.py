"""The layout of the C# sources, and the project file through which editors see them."""

import re
from pathlib import PurePosixPath
from xml.etree import ElementTree

from command import ROOT

from motewatt.tools.toolchain import plugin

PLUGIN = ROOT / "platforms" / "plugin"
PROJECT = ElementTree.parse(PLUGIN / "Motewatt.csproj")
SOURCES = {
    path.relative_to(ROOT): path.read_text(encoding="utf-8")
    for folder in ("platforms", "tests", "benchmarks")
    for path in (ROOT / folder).rglob("*.cs")
}
# .NET looks for the hook in no namespace, and stored .repl files name the old one.
OTHER_NAMESPACES = {
    "GlobalUsings.cs": [],
    "StartupHook.cs": [],
    "Format1Names.cs": ["Antmicro.Renode.Peripherals.Motewatt"],
}
# The project's property for each option of the compiler.
PROPERTIES = {
    "target": "OutputType",
    "optimize": "Optimize",
    "deterministic": "Deterministic",
    "unsafe": "AllowUnsafeBlocks",
    "warnaserror": "TreatWarningsAsErrors",
    "nowarn": "NoWarn",
}


def namespace_of_folder(path):
    parts = path.parts[2:-1] if path.parts[0] == "platforms" else [path.parts[0].capitalize()]
    return ".".join([PROJECT.findtext(".//RootNamespace"), *parts])


def test_no_line_reaches_120_columns():
    lines = {
        f"{path}:{n}": line for path, text in SOURCES.items() for n, line in enumerate(text.splitlines(), 1)
    }
    assert lines
    assert [place for place, line in lines.items() if len(line) >= 120] == []


def test_each_file_has_the_namespace_of_its_folder():
    declared = {
        path: re.findall(r"^namespace ([\w.]+)", text, re.MULTILINE) for path, text in SOURCES.items()
    }
    assert declared == {
        path: OTHER_NAMESPACES.get(path.name, [namespace_of_folder(path)]) for path in SOURCES
    }


def test_the_project_has_the_sources_and_assemblies_that_are_compiled():
    named = [name for reference in PROJECT.iter("Reference") for name in reference.get("Include").split(";")]
    assert sorted(PurePosixPath(name).name for name in named) == sorted(plugin._RENODE_ASSEMBLIES)
    assert sorted(path.name for path in PLUGIN.rglob("*.cs")) == sorted(
        path.name for path in plugin.plugin_sources()
    )


def test_the_project_has_the_options_that_the_compiler_is_given():
    options = [option.removeprefix("-").partition(":") for option in plugin._OPTIONS]
    given = {PROPERTIES[name]: value or "true" for name, _, value in options}
    items = [item for item in PROJECT.iter() if item.tag in PROPERTIES.values()]
    stated = {item.tag: item.text.removeprefix("CS").lower() for item in items}
    assert stated == given
