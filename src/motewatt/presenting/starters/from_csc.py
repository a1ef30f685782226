"""A Cooja simulation's motes, positions and range as a scenario."""

import json
import math
import os
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from motewatt.errors import InputError
from motewatt.values.files import read_text

_MAX_BYTES = 16 << 20
_DEFAULT_DURATION_S = 600


@dataclass(frozen=True)
class _Mote:
    id: int
    x: float
    y: float
    kind: ET.Element


def scenario_from_csc(csc: Path, folder: Path) -> tuple[str, list[str]]:
    """The text of a scenario that will be in `folder`, and what the user must still see to."""
    root = _read(csc)
    motes = sorted(_motes(root, csc), key=lambda mote: mote.id)
    if not motes:
        raise InputError(f"{csc}: has no motes. Is it a simulation that Cooja saved?")
    if len({mote.id for mote in motes}) < len(motes):
        raise InputError(f"{csc}: two motes have the same id. Give each its own in Cooja.")
    advice: list[str] = []
    firmware = {id(mote.kind): _firmware(mote.kind, csc, folder, advice) for mote in motes}
    timeout = re.search(r"TIMEOUT\(\s*(\d+)", "".join(script.text or "" for script in root.iter("script")))
    seed = (root.findtext("simulation/randomseed") or "").strip()
    lines = [
        "format: 1",
        f"name: {_quoted((root.findtext('simulation/title') or '').strip() or csc.stem)}",
        "board: z1",
        f"duration: {int(timeout[1]) / 1000 if timeout else _DEFAULT_DURATION_S:.12g} s",
        *([f"seed: {seed}"] if re.fullmatch(r"\d{1,9}", seed) else []),
        *_medium(root, csc, advice),
        "firmware:",
        *(f"  {mote.id}: {_quoted(firmware[id(mote.kind)])}" for mote in motes),
        "positions:",
        *(f"  {mote.id}: [{mote.x:.10g}, {mote.y:.10g}]" for mote in motes),
    ]
    return "\n".join(lines) + "\n", list(dict.fromkeys(advice))


def _read(csc: Path) -> ET.Element:
    text = read_text(csc, _MAX_BYTES)
    if "<!ENTITY" in text:
        raise InputError(f"{csc}: declares XML entities, which Cooja never writes. Save it again from Cooja.")
    try:
        return ET.fromstring(re.sub(r"^(\s*)<\?xml.*?\?>", r"\1", text))
    except ET.ParseError as error:
        raise InputError(
            f"{csc}:{error.position[0]}: is not the XML of a Cooja simulation ({error})."
        ) from None


def _motes(root: ET.Element, csc: Path) -> Iterator[_Mote]:
    """Newer Cooja nests motes in their type. Older Cooja lists them apart, and names the type."""
    kinds = root.findall("simulation/motetype")
    by_name = {(kind.findtext("identifier") or "").strip(): kind for kind in kinds}
    found: list[tuple[ET.Element, ET.Element | None]] = [
        (m, kind) for kind in kinds for m in kind.findall("mote")
    ]
    for mote in root.findall("simulation/mote"):
        found.append((mote, by_name.get((mote.findtext("motetype_identifier") or "").strip())))
    for place, (mote, kind) in enumerate(found, 1):
        if kind is None:
            raise InputError(f"{csc}: mote {place} has a type that the file does not define.")
        position = mote.find("interface_config/pos")
        x, y = (
            _number(
                mote.findtext(f"interface_config/{axis}") if position is None else position.get(axis),
                axis,
                csc,
            )
            for axis in "xy"
        )
        yield _Mote(int(_number(mote.findtext("interface_config/id") or str(place), "id", csc)), x, y, kind)


def _number(text: str | None, what: str, csc: Path) -> float:
    try:
        if math.isfinite(number := float(text or "")):
            return number
    except ValueError:
        pass
    raise InputError(f"{csc}: `{what}` is {text.strip() if text else 'missing'}, where a number is needed.")


def _medium(root: ET.Element, csc: Path, advice: list[str]) -> Iterator[str]:
    medium = root.find("simulation/radiomedium")
    if medium is None or medium.find("transmitting_range") is None:
        advice.append("Its radio medium has no range, so motewatt's default is used. Set `range`.")
        return
    reach = _number(medium.findtext("transmitting_range"), "transmitting_range", csc)
    yield f"range: {reach:.10g} m"
    tx, rx = (
        _number(medium.findtext(name) or "1", name, csc) for name in ("success_ratio_tx", "success_ratio_rx")
    )
    if tx * rx < 1:
        yield f"loss: {1 - tx * rx:.6g}"
    if rx < 1:
        advice.append("Cooja's losses grow with distance. `loss` is its figure at the edge of the range.")
    if _number(medium.findtext("interference_range") or "0", "interference_range", csc) > reach:
        advice.append("In motewatt a frame interferes only as far as it can be heard.")


def _firmware(kind: ET.Element, csc: Path, folder: Path, advice: list[str]) -> str:
    written = (
        (kind.findtext("firmware") or kind.findtext("source") or "firmware.z1").strip().replace("\\", "/")
    )
    here = csc.resolve().parent
    tree = next((parent for parent in (here, *here.parents) if (parent / "Makefile.include").exists()), here)
    for name, base in (("[CONFIG_DIR]", here), ("[CONTIKI_DIR]", tree)):
        written = written.replace(name, str(base))
    path = here / written
    if "Z1MoteType" not in (kind.text or ""):
        path = path.with_suffix(".z1")
        name = (kind.text or "").strip().rpartition(".")[2]
        advice.append(f"motewatt has no {name}. Build that firmware with TARGET=z1, or change `board`.")
    relative = os.path.relpath(path, folder.resolve())
    if not path.is_file():
        advice.append(f"{relative} is not there yet. Build it, or correct `firmware`.")
    return relative


def _quoted(text: str) -> str:
    """A JSON string is a YAML string."""
    return json.dumps(text, ensure_ascii=False)
