"""How long a node's cipher work takes, from two small runs that all points with the same cipher share."""

from dataclasses import dataclass

from motewatt.preparing.apps.relay.network import Network, Stop
from motewatt.preparing.ciphers.suite import SUITE_KEYS
from motewatt.scenario.views import RelayKeys
from motewatt.values.trace import Trace

PROBE_PAYLOADS = (1, 96)
"""One block; and a whole number of blocks, and of pairs of blocks, for every bundled cipher."""
_PROBE_KEYS = sorted((SUITE_KEYS - {"payload", "plaintext", "key", "iv"}) | {"app", "board", "timing"})
_MARGIN = 1.25
"""For ciphers whose time depends on the data."""


def probe_for(network: Network) -> RelayKeys:
    """One packet over two hops, with nothing of the point's but its cipher and its board."""
    return RelayKeys.model_construct(
        **{key: getattr(network.point, key) for key in _PROBE_KEYS},
        hops=2,
        packets=1,
        scheme="distributed" if network.distributed else "hop-by-hop",
        split="source-one",
    )


@dataclass(frozen=True)
class Costs:
    boot_s: float
    """From power-on until the key is expanded."""
    small_s: tuple[float, ...]
    large_s: tuple[float, ...]
    """The cipher's time at the probe's source, relay and sink."""

    @classmethod
    def measured(cls, small: Trace, large: Trace) -> "Costs":
        setup = small.nodes[0].phases["setup"]
        return cls((setup.start_ns + setup.duration_ns) / 1e9, _cipher_times(small), _cipher_times(large))

    def work_s(self, network: Network, stop: Stop) -> float:
        """The most that the cipher takes at a stop."""
        if stop.node == network.sink:
            return self._scaled_s(network, 2)
        if network.distributed:
            # The probe's source ran the first round or the last, and any other may cost more.
            one_s, others_s = self._scaled_s(network, 0), self._scaled_s(network, 1)
            per_round_s = max(others_s - one_s, 0) / max(network.suite.rounds - 2, 1)
            return one_s + per_round_s * stop.rounds if stop.rounds else 0
        if stop.node == stop.source:
            return self._scaled_s(network, 0)
        return self._scaled_s(network, 1) if network.point.scheme == "hop-by-hop" else 0

    def _scaled_s(self, network: Network, place: int) -> float:
        block, large = max(network.suite.block_bytes, 1), PROBE_PAYLOADS[1]
        size = network.suite.message_bytes + -network.suite.message_bytes % block
        low_s, high_s = self.small_s[place], self.large_s[place]
        if size >= large:
            return _MARGIN * high_s * size / large
        return _MARGIN * (low_s + (high_s - low_s) * max(size - block, 0) / (large - block))


UNMEASURED = Costs(boot_s=3.0, small_s=(10.0, 20.0, 10.0), large_s=(10.0, 20.0, 10.0))
"""For the probes themselves. Sleep costs the simulator nothing."""


def _cipher_times(trace: Trace) -> tuple[float, ...]:
    return tuple(
        node.phases["cipher"].duration_ns / 1e9 if "cipher" in node.phases else 0 for node in trace.nodes
    )
