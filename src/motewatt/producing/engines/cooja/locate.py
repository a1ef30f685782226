"""Finds the user's Cooja, and a Java that fits it."""

import functools
import hashlib
import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from motewatt.errors import ToolError

_OR_RENODE = "`engine: renode` runs the same Z1 firmware with nothing to install."
_JAR_FOLDERS = ("", "build/libs", "lib", "build/install/cooja/lib", "dist")
_JAVA_HOMES = (
    "/usr/lib/jvm/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "~/.gradle/jdks/*",
    "~/.sdkman/candidates/java/*",
)
_MAIN = "org/contikios/cooja/Main.class"
_NATIVE_MOTE = "org/contikios/cooja/contikimote/ContikiMoteType.class"
_PREVIEW = b"\xff\xff"


@dataclass(frozen=True)
class Cooja:
    jar: Path
    sha256: str
    java_version: int
    """The Java that it was compiled for."""
    java_flags: tuple[str, ...]
    """They switch on features that only that very version has."""
    wants_javac: bool

    def fits(self, version: int) -> bool:
        return version == self.java_version or (version > self.java_version and not self.java_flags)


@dataclass(frozen=True)
class Java:
    path: Path
    version: int


def find_cooja(given: Path | None) -> Cooja:
    """A place that the user names is the only one tried."""
    named, origin = (given, "--cooja") if given else (os.environ.get("MOTEWATT_COOJA"), "MOTEWATT_COOJA")
    if named:
        place = Path(os.path.expanduser(named))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
        if jar := place if place.is_file() else _jar_under(place):
            return _inspect(jar)
        problem = (
            "holds no cooja.jar or cooja-full.jar. Build Cooja first" if place.is_dir() else "does not exist"
        )
        raise ToolError(f"Cooja: {origin} names '{named}', which {problem}. {_OR_RENODE}")
    if jar := next(filter(None, map(_jar_under, _usual_trees())), None):
        return _inspect(jar)
    raise ToolError(
        "Cooja was not found. Name its jar, its folder or a Contiki-NG tree in which it is built, "
        f"with --cooja or MOTEWATT_COOJA. {_OR_RENODE}"
    )


def find_java(cooja: Cooja, given: Path | None) -> Java:
    wanted = f"Java {cooja.java_version}" + ("" if cooja.java_flags else " or newer")
    if given:
        java = _java_at(given / "bin" / "java" if given.is_dir() else Path(shutil.which(given) or given))
        if java and cooja.fits(java.version):
            return java
        found = f"Java {java.version}" if java else "no Java"
        raise ToolError(f"--java names '{given}', which is {found}. {cooja.jar} needs {wanted}.")
    others = set()
    for java in filter(None, map(_java_at, _usual_javas())):
        if cooja.fits(java.version):
            return java
        others.add(java.version)
    found = f"only Java {' and '.join(map(str, sorted(others)))}" if others else "no Java"
    raise ToolError(
        f"{cooja.jar} needs {wanted}, and {found} was found. Name one with --java or JAVA_HOME. {_OR_RENODE}"
    )


def _usual_trees() -> Iterator[Path]:
    yield from (Path(tree) for name in ("CONTIKI_NG", "CONTIKI") if (tree := os.environ.get(name)))
    for folder in (Path.cwd(), *Path.cwd().parents, Path.home()):
        yield from (folder / "tools" / "cooja", folder / "contiki-ng")


def _jar_under(place: Path) -> Path | None:
    folders = (root / folder for root in (place / "tools" / "cooja", place) for folder in _JAR_FOLDERS)
    jars = (
        jar for folder in folders for name in ("cooja-full.jar", "cooja.jar") for jar in folder.glob(name)
    )
    return next(jars, None)


def _inspect(jar: Path) -> Cooja:
    try:
        return _read_jar(jar.resolve(), jar.stat().st_mtime_ns)
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    except zipfile.BadZipFile:
        problem = "is not a jar, or is cut off"
    except KeyError:
        problem = "is not the Cooja of Contiki-NG 4.9 or later"
    raise ToolError(f"{jar} {problem}. {_OR_RENODE}")


@functools.cache
def _read_jar(jar: Path, _modified: int) -> Cooja:
    """`--version` does not tell Coojas apart, but their class files say what they need."""
    with zipfile.ZipFile(jar) as archive:
        main, native = archive.read(_MAIN), archive.read(_NATIVE_MOTE)
    flags = ("--enable-preview",) if native[4:6] == _PREVIEW else ()
    incubating = ("--add-modules=jdk.incubator.foreign",) if b"jdk/incubator/foreign" in native else ()
    sha256 = hashlib.sha256(jar.read_bytes()).hexdigest()
    return Cooja(jar, sha256, int.from_bytes(main[6:8]) - 44, flags + incubating, b"--javac" in main)


def _usual_javas() -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home) / "bin" / "java"
    if on_path := shutil.which("java"):
        yield Path(on_path)
    for pattern in _JAVA_HOMES:
        yield from sorted(Path("/").glob(f"{str(Path(pattern).expanduser()).lstrip('/')}/bin/java"))


@functools.cache
def _java_at(path: Path) -> Java | None:
    try:
        result = subprocess.run(
            [path, "-version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb'version "(?:1\.)?(\d+)', result.stderr)
    return Java(path.absolute(), int(found[1])) if found else None
