"""Show what the cache holds and how large it is, or free it with `prune`.

Pruning is safe while a sweep runs. Whatever is needed later is made again.
"""

import argparse

from motewatt.errors import InputError
from motewatt.values.units import parse_quantity


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["prune"], help="free all but the tools in use")
    parser.add_argument(
        "--older-than", type=_age, metavar="TIME", help="with prune: keep what was made since, such as 30d"
    )


def run(options: argparse.Namespace) -> int:
    from rich.filesize import decimal

    from motewatt.cli.columns import print_columns
    from motewatt.tools.toolchain.upkeep import prune, usage
    from motewatt.values.paths import cache_dir, tools_dir

    if options.action:
        print(f"Freed {decimal(prune(options.older_than or 0))}.")
        return 0
    if options.older_than is not None:
        raise InputError("--older-than goes with `prune`: motewatt cache prune --older-than 30d")
    parts = list(usage())
    rows = [[part.name, part.holds, f"{part.count:,}", decimal(part.size_bytes)] for part in parts]
    total = ["total", "", "", decimal(sum(part.size_bytes for part in parts))]
    print(f"Cache: {cache_dir()}\nTools: {tools_dir()}")
    print_columns([["part", "holds", "entries", "size"], *rows, total], right=2)
    spare = sum(part.size_bytes for part in parts if part.name != "tools")
    print(f"`motewatt cache prune` frees up to {decimal(spare)}.")
    return 0


def _age(text: str) -> float:
    try:
        seconds = parse_quantity(text, "s")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if seconds < 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not an age, such as 30d")
    return seconds
