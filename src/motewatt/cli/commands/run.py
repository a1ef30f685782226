"""Run a scenario, and write its tables and report."""

import argparse
import sys

from motewatt.cli import options as shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_scenario_arguments(parser)
    shared.add_out_argument(parser)
    shared.add_run_arguments(parser)


def run(options: argparse.Namespace) -> int:
    scenario = shared.scenario_from(options)

    from motewatt.cli.output import print_results
    from motewatt.running.lab import Lab
    from motewatt.running.progress import Progress
    from motewatt.workflows.run import run_scenario

    with Lab(shared.run_options_from(options)) as lab:
        results = run_scenario(scenario, options.out, lab, Progress())
    print(f"Simulations: {lab.simulated:,} run, the rest from the cache", file=sys.stderr)
    return print_results(results)
