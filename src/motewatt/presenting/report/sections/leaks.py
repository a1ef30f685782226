"""What `motewatt leaks` found, and the modelled power traces."""

from collections.abc import Iterator

import pandas as pd

from motewatt.analysing.leaks import point_label
from motewatt.presenting.report.blocks import Block, Choice, Section, Table, Text
from motewatt.presenting.report.power_chart import power_chart
from motewatt.results.store import Results
from motewatt.values.assessment import ASSESSMENT_FILE, ENGINE_NOTE, KINDS, Assessment

ORDER = 5

_MAX_DRAWN = 24
_PHASES = {"setup": "key schedule", "cipher": "operation"}
_LIMITS = (
    "A clear result covers the inputs that were run, on this board and at this optimisation level. It is not a "
    "proof, and says nothing of power analysis: every unmasked cipher draws a current that follows its data."
)


def sections(results: Results) -> Iterator[Section]:
    if results.manifest.command != "leaks":
        return
    found = {
        point_label(results, point): Assessment.model_validate_json(path.read_bytes())
        for point in results.manifest.points
        if (path := results.folder / "points" / point / ASSESSMENT_FILE).exists()
    }
    if not found:
        return
    blocks: list[Block] = [
        Table("What depends on the secrets", pd.DataFrame(_row(*item) for item in found.items()), _LIMITS),
        Choice("Point", {label: list(_details(found[label])) for label in list(found)[:_MAX_DRAWN]}),
    ]
    if len(found) > _MAX_DRAWN:
        blocks.append(Text(f"The first {_MAX_DRAWN} points are drawn. leaks.csv has the findings of all."))
    clear = [_judged(label, assessment) for label, assessment in found.items() if not assessment.findings]
    answers = [
        f"The leak check clears {len(clear)} of {len(found)}: {', '.join(clear[:6])}{', …' * (len(clear) > 6)}."
    ] * bool(clear)
    if any(assessment.drives_engine for assessment in found.values()):
        answers.append(ENGINE_NOTE)
    yield Section("Leaks", blocks, answers)


def _judged(label: str, assessment: Assessment) -> str:
    return label + " (driver only)" * assessment.drives_engine


def _row(label: str, assessment: Assessment) -> dict[str, object]:
    fewest, most = assessment.cycles["cipher"]
    return {
        "point": _judged(label, assessment),
        **{kind: "LEAK" if assessment.functions(kind) else "clear" for kind in KINDS},
        "fewest cycles": fewest,
        "most cycles": most,
    }


def _details(assessment: Assessment) -> Iterator[Block]:
    yield Text(assessment.verdict(), warning=bool(assessment.findings))
    yield power_chart(assessment)
    if assessment.findings:
        rows = (
            {
                "what": found.kind,
                "function": found.function,
                "during": _PHASES[found.phase],
                "depends on": ", ".join(found.secrets),
                "instructions": found.instructions,
                "first at": hex(found.first_address),
            }
            for found in assessment.findings
        )
        yield Table("Where", pd.DataFrame(rows))
