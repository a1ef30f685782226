"""The keys that every app shares: the board, the engine, the cycle table and the profile."""

from dataclasses import replace

from motewatt.errors import PointSkipped
from motewatt.preparing.apps.protocol import Experiment
from motewatt.scenario.point import Point
from motewatt.values.boards import load_board
from motewatt.values.engines import abilities_of, engines_for
from motewatt.values.job import Setting


def check_target(point: Point) -> Point:
    board = load_board(point.board)
    if not abilities_of(point.engine).runs(board.name):
        raise PointSkipped(
            f"The engine {point.engine} has no {board.name}. Use {' or '.join(engines_for(board.name))}."
        )
    if point.timing is None:
        return point.but(timing=next(iter(board.timings), None))
    if point.timing not in board.timings:
        raise PointSkipped(f"The {board.name} has no timing called {point.timing}.")
    return point


def timing_settings(point: Point) -> tuple[Setting, ...]:
    """What a job's nodes need for the point's cycle table."""
    if point.timing in (None, next(iter(load_board(point.board).timings), None)):
        return ()
    return (Setting("cpu", "Timing", (str(point.timing),)),)


def on_target(experiment: Experiment) -> Experiment:
    point, job = experiment.point, experiment.job
    if (settings := timing_settings(point)) or point.profile:
        nodes = (
            replace(
                node,
                settings=tuple(dict.fromkeys(node.settings + settings)),
                profile=node.profile or bool(point.profile),
            )
            for node in job.nodes
        )
        job = replace(job, nodes=tuple(nodes))
    return replace(experiment, job=replace(job, engine=point.engine))
