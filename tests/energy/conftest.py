import pytest

from motewatt.pricing import pricing_for
from motewatt.scenario.point import Point
from motewatt.values.trace import NodeTrace, Phase, SerialLine, State


@pytest.fixture
def pricing(tmp_path):
    """The pricing of a board with some power keys. `files` are written beside the scenario."""

    def pricing(board="cc2538", files=(), **keys):
        for name, content in dict(files).items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return pricing_for(Point.model_validate({"board": board, **keys}, context=tmp_path))

    return pricing


@pytest.fixture(scope="session")
def node():
    """A simulated node, from milliseconds by joint state: {("active", "tx", 7): 4}."""

    def node(run, *, serial=(), node_id=1, **phases):
        def phase(times_ms):
            return Phase(
                count=1, cycles=0, start_ns=0, times_ns=[round(times_ms.get(key, 0) * 1e6) for key in run]
            )

        return NodeTrace(
            id=node_id,
            states=[State(**dict(zip(State.model_fields, key, strict=False))) for key in run],
            run=phase(run),
            phases={name: phase(times) for name, times in phases.items()},
            serial=[SerialLine(time_ns=0, text=text) for text in serial],
        )

    return node
