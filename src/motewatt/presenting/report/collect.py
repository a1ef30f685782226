"""Finds the sections, and what other outputs take from them."""

import importlib
import pkgutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from types import ModuleType
from typing import TypeVar

from motewatt.errors import MotewattError
from motewatt.presenting.report import sections as package
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section, Table, Text
from motewatt.results.store import Results

B = TypeVar("B", Chart, Table)

_MAX_HEADLINES = 6


def collect_sections(results: Results) -> list[Section]:
    names = (found.name for found in pkgutil.iter_modules(package.__path__))
    modules = [importlib.import_module(f"{package.__name__}.{name}") for name in names]
    modules.sort(key=lambda module: module.ORDER)
    return [section for module in modules for section in _sections_of(module, results)]


def _sections_of(module: ModuleType, results: Results) -> list[Section]:
    """A fault in drawing one topic must not cost the user the tables of a long run."""
    try:
        return list(module.sections(results))
    except (MotewattError, OSError):
        raise
    except Exception as error:
        topic = module.__name__.rpartition(".")[2].replace("_", " ")
        text = f"The report's section on {topic} is missing, through a fault in motewatt: {error!r}"
        warnings.warn(text, RuntimeWarning, stacklevel=1)
        return [Section(topic.capitalize(), [Text(text, warning=True)])]


def headlines(sections: Sequence[Section]) -> list[str]:
    """The answers that open the report: every section's first, before any section's second."""
    ranked = sorted((rank, place) for place, s in enumerate(sections) for rank in range(len(s.answers)))
    return [
        sections[place].answers[rank]
        for rank, place in sorted(ranked[:_MAX_HEADLINES], key=lambda r: r[::-1])
    ]


def doubts_of(sections: Sequence[Section]) -> list[str]:
    found = []
    for section in sections:
        blocks = (block for _, block in _walk(section.blocks, ""))
        found += [*section.doubts, *(b.text for b in blocks if isinstance(b, Text) and b.warning)]
    return list(dict.fromkeys(found))


def charts_of(sections: Sequence[Section]) -> dict[str, Chart]:
    return _by_title(sections, Chart)


def tables_of(sections: Sequence[Section]) -> dict[str, Table]:
    return _by_title(sections, Table)


def _by_title(sections: Sequence[Section], kind: type[B]) -> dict[str, B]:
    found: dict[str, B] = {}
    for section in sections:
        for chosen, block in _walk(section.blocks, ""):
            if isinstance(block, kind):
                title = f"{block.title}{chosen}"
                found[f"{section.title}: {title}" if title in found else title] = block
    return found


def _walk(blocks: Iterable[Block], chosen: str) -> Iterator[tuple[str, Block]]:
    for block in blocks:
        if isinstance(block, Choice):
            for name, inner in block.options.items():
                yield from _walk(inner, f"{chosen} ({name})" if len(block.options) > 1 else chosen)
        else:
            yield chosen, block
