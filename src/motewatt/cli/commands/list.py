"""List the bundled scenarios, boards, ciphers, current models and batteries, or the keys and columns."""

import argparse
import json
import shutil
import sys

_BUNDLED = ("scenarios", "boards", "ciphers", "models", "batteries")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "topic",
        nargs="?",
        type=str.lower,
        choices=(*_BUNDLED, "keys", "columns", "schema"),
        help="one topic only; `schema` is the scenario's JSON Schema, for editors",
    )


def run(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.table import Table

    from motewatt.presenting.catalogue import TOPICS
    from motewatt.scenario.schema import json_schema

    if options.topic == "schema":
        print(json.dumps(json_schema(), indent=1))
        return 0
    # In a pipe each row stays on one line, for grep.
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 1000
    console = Console(width=width, markup=False, highlight=False, emoji=False)
    for place, topic in enumerate([options.topic] if options.topic else _BUNDLED):
        head, *rows = TOPICS[topic]()
        table = Table(*head, box=None, pad_edge=False)
        table.columns[0].no_wrap = True
        for row in rows:
            table.add_row(*row)
        with console.capture() as captured:
            console.print(table)
        print("\n" * bool(place) + "\n".join(line.rstrip() for line in captured.get().splitlines()))
    return 0
