"""Check whether a cipher's cycles, branches or addresses depend on its key or plaintext."""

import argparse

from motewatt.cli import options as shared

_MIN_INPUTS, _MAX_INPUTS = 3, 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_scenario_arguments(parser)
    shared.add_out_argument(parser, "results/NAME-leaks")
    parser.add_argument(
        "--inputs",
        type=_inputs,
        metavar="N",
        help="other keys, and other plaintexts, to run (default: 32 each)",
    )
    shared.add_run_arguments(parser)


def run(options: argparse.Namespace) -> int:
    named = {setting.partition("=")[0].strip().lower() for setting in options.set}
    if options.scenario is None and named and not named & {"app", "firmware"}:
        options.set.append("app=bench")
    scenario = shared.scenario_from(options)

    from motewatt.cli.output import print_results
    from motewatt.preparing.apps.bench.leaks.assess import INPUTS
    from motewatt.running.lab import Lab
    from motewatt.running.progress import Progress
    from motewatt.workflows.leaks import check_leaks

    with Lab(shared.run_options_from(options)) as lab:
        results = check_leaks(scenario, options.out, lab, Progress(), options.inputs or INPUTS)
    return print_results(results)


def _inputs(text: str) -> int:
    if not text.isdecimal() or not _MIN_INPUTS <= int(text) <= _MAX_INPUTS:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from {_MIN_INPUTS} to {_MAX_INPUTS}")
    return int(text)
