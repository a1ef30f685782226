"""Whatever stands in front of a line, two nodes never become one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logwriter import HZ, PERIOD, Node, kinds, network, said, totals

from motewatt.errors import InputError

DIALECTS = ("powertrace", "simple_energest", "energest_line")
COLUMNS = r"cpu (?P<cpu>\d+) lpm (?P<lpm>\d+)"


def turns(dialect, prefix, order=(1, 2, 3) * 4):
    """Nodes that all print the same link address, and their totals."""
    nodes, lines = {node: Node(7) for node in sorted(set(order))}, []
    for node in order:
        report = getattr(nodes[node], dialect)(1000 * node, 10 * HZ - 1000 * node, 50 + node, 400)
        lines += [prefix.format(node) + line for line in report]
    return lines, {node: mote.totals for node, mote in nodes.items()}


@pytest.mark.parametrize("cells", ["{},{},{}", "{},{}, {}", "{};{};{};;", '"{}","{}","{}"', "{} | {} | {}"])
@pytest.mark.parametrize("wrapper", ["cooja-output-ms", "cooja-output-mmss", "cooja-script-us"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_coojas_output_reads_the_same_with_commas_as_with_tabs(read, dialect, wrapper, cells):
    lines = network(dialect, nodes=3, wrapper=wrapper)[0]
    with_tabs = read(lines)
    assert list(with_tabs.nodes) == [1, 2, 3]
    assert read([cells.format(*line.split("\t")) for line in lines]) == with_tabs


@pytest.mark.parametrize("prefix", ["ID:{} ", "Mar 3 12:00:01 [node {}] ", "mote_{}: ", "t=5 NodeID={} "])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_label_in_an_unknown_prefix_parts_the_nodes(read, dialect, prefix):
    lines, expected = turns(dialect, prefix)
    log = read(lines)
    assert (totals(log), kinds(log) - {"shared-link-address"}) == (expected, {"unknown-prefix"})


@pytest.mark.parametrize("dialect", DIALECTS)
def test_nodes_that_cannot_be_told_apart_are_refused_until_the_user_parts_them(read, dialect):
    lines, expected = turns(dialect, "/dev/ttyUSB{}> ")
    with pytest.raises(InputError, match=r"several nodes.*first on line \d.*--node-pattern"):
        read(lines)
    assert totals(read(lines, node_pattern=r"USB(\d+)")) == expected


@given(st.sampled_from(DIALECTS), st.lists(st.permutations([1, 2, 3]), min_size=2, max_size=9), st.booleans())
def test_turns_in_any_order_are_never_called_reboots(read, dialect, rounds, only_two):
    order = [node for each in rounds for node in each if node < 3 or not only_two]
    with pytest.raises(InputError, match="several nodes"):
        read(turns(dialect, "", order)[0])


def test_labels_part_logs_that_were_joined_end_to_end(read):
    lines, expected = turns("energest_line", "node {}: ", [1] * 600 + [2] * 600)
    assert totals(read(lines)) == expected


def test_one_id_that_hides_two_nodes_is_left_out(read):
    lines = turns("energest_line", "5\tID:9\t")[0] + network("energest_line", nodes=1)[0]
    log = read(lines)
    assert list(log.nodes) == [1]
    assert "node 9 come from several nodes" in said(log, "several-nodes")


def test_logs_joined_end_to_end_say_that_a_reboot_may_be_another_node(read):
    lines = turns("energest_line", "", (1, 1, 1, 2, 2, 2))[0]
    assert "another node's output" in said(read(lines), "reboot")


def test_a_node_that_keeps_rebooting_is_still_one_node(read):
    node, lines = Node(), []
    for length in (1, 2, 1, 3, 2, 4):
        node.reboot()
        lines += [node.energest_line(PERIOD[0] + len(lines), *PERIOD[1:])[0] for _ in range(length)]
    assert totals(read(lines)) == {1: node.totals}


def test_running_totals_of_a_pattern_that_take_turns(read):
    def lines(prefix):
        return [
            f"{prefix}{k}: cpu {n * k * 900} lpm {n * (99_000 - k * 900)}"
            for n in range(1, 7)
            for k in (1, 2)
        ]

    with pytest.raises(InputError, match="several nodes"):
        read(lines("tty"), pattern=COLUMNS)
    assert [count[0] for count in totals(read(lines("node "), pattern=COLUMNS)).values()] == [5400, 10800]


@pytest.mark.parametrize("pattern", ["(", r"USB\d", r"(\w)(\d)"])
def test_a_bad_node_pattern_says_why(read, pattern):
    with pytest.raises(InputError, match="--node-pattern: cannot be used"):
        read("x", node_pattern=pattern)
