"""Rewrites the manual's tables that come from the source. `make docs` runs it."""

import re
from pathlib import Path

from motewatt.presenting.catalogue import TOPICS

_MARKED = re.compile(r"(<!-- motewatt list (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def updated(text: str) -> str:
    return _MARKED.sub(lambda match: match[1] + _table(match[2]) + match[3], text)


def _table(topic: str) -> str:
    head, *rows = TOPICS[topic]()
    lines = [head, ("---",) * len(head), *((f"`{name}`", *rest) for name, *rest in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    for page in Path(__file__).parent.rglob("*.md"):
        page.write_text(updated(page.read_text(encoding="utf-8")), encoding="utf-8")
