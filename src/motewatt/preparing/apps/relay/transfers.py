"""What is sent in each cycle if nothing is lost, in an order in which one node sends at a time."""

from collections import Counter
from dataclasses import dataclass

from motewatt.preparing.apps.relay.network import Network, Stop

LAST_CYCLE = 0x8000
EVERY_CYCLE = 0xFFFF


@dataclass
class Transfer:
    sender: Stop
    receiver: Stop
    cycles: int = 0
    """A bit for each place in the pattern in which it happens, and LAST_CYCLE."""
    records: int = 0
    """The most that it carries."""


@dataclass(frozen=True)
class Turn:
    """A packet is made, or a relay gives up what it holds, and the transfers follow that this sets off."""

    maker: Stop | None
    transfers: tuple[Transfer, ...]


def turns_of(network: Network) -> tuple[list[Turn], Counter[int]]:
    """The turns of a cycle, and the most records that each node holds at once.

    A relay that collects n records is empty again after n cycles, so the transfers repeat with that
    pattern. In the last cycle each relay, after its children, sends what is left.
    """
    journeys = list(network.journeys.values())
    leftovers = [
        next(
            journey[place:] for journey in journeys for place, stop in enumerate(journey) if stop.node == node
        )
        for node in network.topology.upwards
        if network.batch_at(node) > 1
    ]
    chains = [list(map(Transfer, stops, stops[1:])) for stops in journeys + leftovers]
    peak: Counter[int] = Counter()

    def run_cycle(held: Counter[int], bit: int) -> None:
        for index, chain in enumerate(chains if bit == LAST_CYCLE else chains[: len(journeys)]):
            flushing = index >= len(journeys)
            count = 0 if flushing else 1
            for transfer in chain:
                node = transfer.sender.node
                held[node] += count
                peak[node] = max(peak[node], held[node])
                count = min(held[node], network.batch_at(node))
                if not count or (count < network.batch_at(node) and not (flushing and transfer is chain[0])):
                    break
                held[node] -= count
                transfer.cycles |= bit
                transfer.records = max(transfer.records, count)
                peak[transfer.receiver.node] = max(peak[transfer.receiver.node], count)

    held: Counter[int] = Counter()
    for place in range(network.batch):
        if place == (network.point.packets - 1) % network.batch:
            run_cycle(held.copy(), LAST_CYCLE)
        run_cycle(held, 1 << place)
    makers = [journey[0] for journey in journeys] + [None] * len(leftovers)
    used = (tuple(transfer for transfer in chain if transfer.cycles) for chain in chains)
    return list(map(Turn, makers, used)), peak
