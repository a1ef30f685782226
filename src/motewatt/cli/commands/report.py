"""Write a results folder's report again, without simulating."""

import argparse
from pathlib import Path

from motewatt.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a results folder")
    parser.add_argument(
        "--point",
        action="append",
        default=[],
        metavar="ID",
        help="show this point in detail, and export its pcap and VCD; the ids are in results.csv",
    )


def run(options: argparse.Namespace) -> int:
    from motewatt.cli.output import print_doubts
    from motewatt.presenting.publish import publish
    from motewatt.results.folder import output_folder
    from motewatt.results.store import Results

    results = Results(options.folder)
    for point in options.point:
        if point not in results.points.index or results.points.loc[point, "status"] != "ok":
            raise InputError(
                f"--point {point}: is not the id of an `ok` point in {options.folder}/results.csv."
            )
    results.focus = options.point
    with output_folder(options.folder) as folder:
        publish(folder, results)
    print_doubts(results)
    print(f"Report: {results.report.resolve()}")
    return 0
