"""JUnit XML, which every CI service shows."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from motewatt.results.store import Results

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_ELEMENTS = {"failed": "failure", "skipped": "skipped"}


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    status: str
    """`ok`, `skipped` or `failed`."""
    message: str = ""


def run_cases(results: Results) -> Iterator[Case]:
    for point, status, reason in results.points[["status", "reason"]].itertuples():
        yield Case(
            "points", f"{results.label(point)} [{point}]".strip(), status, "" if status == "ok" else reason
        )
    for check in results.manifest.checks:
        yield Case(check.group, check.name, "ok" if check.passed else "failed", check.message)


def junit_xml(name: str, cases: Iterable[Case]) -> bytes:
    root = ET.Element("testsuites")
    suite = ET.SubElement(root, "testsuite", name=_text(name))
    statuses = []
    for case in cases:
        statuses.append(case.status)
        element = ET.SubElement(suite, "testcase", classname=f"motewatt.{case.group}", name=_text(case.name))
        if tag := _ELEMENTS.get(case.status):
            ET.SubElement(element, tag, message=_text(case.message)).text = _text(case.message)
    counts = {
        "tests": len(statuses),
        "failures": statuses.count("failed"),
        "skipped": statuses.count("skipped"),
    }
    for element in (root, suite):
        element.attrib.update({key: str(count) for key, count in counts.items()}, errors="0")
    ET.indent(root)
    xml: bytes = ET.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
