"""The profile at its limits, and on nodes that share what it has learnt. Each runs with and without the fast paths."""

from collections import Counter

import msp430_programs
import pytest
from assembled import assemble
from fast_and_plain import both_ways

from motewatt.values.image import Image
from motewatt.values.job import FunctionPhase, Job, NodeSetup, PinInput

MS = 10**6
HALT = "dint\nbis #0xF0, r2\nnop"
BUTTON = "bit.b #0x20, &0x28"


@pytest.fixture
def compare(renode, simulate):
    def compare(limit_ns, *nodes):
        return both_ways(
            renode, simulate, Job("z1", nodes, limit_ns, measure_from_ns=0), ["CompiledCycles"]
        ).trace

    return compare


def calls_by_stack(node, image):
    paths, stacks = node.probes.profile.paths, [(), ("(interrupts)",)]
    for path in paths[2:]:
        stacks.append((*stacks[path.parent], image.function_at(path.address)))
    assert sum(path.cycles for path in paths) == node.run.cycles
    assert len(set(stacks)) == len(stacks)
    return dict(zip(stacks, (path.calls for path in paths), strict=True))


def calls_by_function(stacks):
    calls = Counter()
    for stack, count in stacks.items():
        calls[stack[-1:]] += count
    return calls


def tree(levels):
    """Both functions of each level call both of the next, so there are 2 ** (levels + 1) - 2 paths."""
    lines = []
    for level in range(levels):
        calls = f"call #a{level + 1}\ncall #b{level + 1}\n" * (level + 1 < levels)
        lines += [f"function {name}{level}\n{calls}ret" for name in "ab"]
    return "\n".join(lines)


@pytest.mark.parametrize("depth", [63, 64, 200])
def test_a_call_that_is_too_deep_keeps_its_outermost_callers(compare, tmp_path, depth):
    chain = "".join(f"function f{n}\ncall #f{n + 1}\nret\n" for n in range(1, depth))
    image = msp430_programs.image(tmp_path, f"dint\ncall #f1\n{HALT}\n{chain}function f{depth}\nret")
    trace = compare(20 * MS, NodeSetup(1, image, profile=True))
    whole = ("round", *(f"f{n}" for n in range(1, depth + 1)))
    expected = {(*whole[: min(n, 63)], whole[n]): 1 for n in range(len(whole))}
    assert calls_by_stack(trace.nodes[0], image) == {(): 0, ("(interrupts)",): 0, ("start",): 1, **expected}
    cut = "ended, having had calls more than 64 deep. So energy by function keeps only the outermost 63 of"
    assert [each.pc for each in trace.warnings if each.text.startswith(cut)] == [None] * (depth > 63)


def test_too_many_paths_are_cut_alike_whoever_met_them_first(compare, tmp_path):
    """Two nodes walk 131,070 paths from opposite ends, and fill the table that they share several times."""
    walk = f"dint\n{BUTTON}\njeq 1f\ncall #a0\ncall #b0\n{HALT}\n1: call #b0\ncall #a0\n{HALT}\n"
    image = msp430_programs.image(tmp_path, walk + tree(16))
    nodes = (NodeSetup(n, image, profile=True, inputs=(PinInput(0, 1, 5, n == 1),)) for n in (1, 2))
    trace = compare(2000 * MS, *nodes)
    first, second = (calls_by_stack(node, image) for node in trace.nodes)
    assert list(first.items()) == list(second.items())
    calls = calls_by_function(first)
    assert [calls[f"{name}{n}",] for n in range(16) for name in "ab"] == [
        2**n for n in range(16) for _ in "ab"
    ]
    # Ten levels have 2,046 paths, and under each of the tenth's 1,024 are the 12 functions that are left.
    assert len(first) == 4 + 2046 + 1024 * 12
    cut = "more than 20000 call paths. So energy by function keeps only the outermost 11 of"
    assert sum(cut in warning.text for warning in trace.warnings) == 2


def test_a_node_has_only_its_own_paths_and_phases(compare, tmp_path):
    body = f"{BUTTON}\njeq 1f\ncall #a0\nret\n1: call #b0\nret\n"
    image = msp430_programs.image(tmp_path, body + tree(3))
    watched = (FunctionPhase("a2", image.symbols["a2"].address),)
    nodes = (
        NodeSetup(n, image, profile=True, inputs=(PinInput(0, 1, 5, n != 2),), phases=watched * (n == 3))
        for n in (1, 2, 3, 4)
    )
    trace = compare(300 * MS, *nodes)
    calls = [calls_by_function(calls_by_stack(node, image)) for node in trace.nodes]
    assert [(("a0",) in each, ("b0",) in each) for each in calls[:2]] == [(True, False), (False, True)]
    assert calls[0] == calls[2] == calls[3]
    assert [bool(node.phases) for node in trace.nodes] == [False, False, True, False]
    assert trace.nodes[2].phases["a2"].count == calls[2]["a2",] > 100


# Only `start` and `between` have symbols. From its 300th run on, the handler leaves with RET: from the stretch of code
# that it returns to if the button is low, and otherwise from beyond `between`.
TWO_STRETCHES = f"""
.type start, @function
.type between, @function
start: mov #0x5A80, &0x120
    mov #0x3100, r1
    mov #500, &0x172
    mov #0x10, &0x162
    mov #0x210, &0x160
    call #1f
.size start, . - start
1:  bis #0x18, r2
    mov #20, r6
2:  dec r6
    jne 2b
    jmp 1b
3:  inc r7
    cmp #300, r7
    jlo 4f
    {BUTTON}
    jne 5f
    incd r1
    ret
4:  bic #0xF0, 0(r1)
    reti
between: ret
.size between, 2
5:  incd r1
    ret
.section .vectors, "a"
    .org 2 * 25
    .word 3b
    .org 2 * 31
    .word start
"""


def test_a_jump_within_code_that_has_no_symbol_is_not_taken_for_a_return_to_it(compare, tmp_path):
    sections = msp430_programs.SECTIONS % msp430_programs.PLACES["z1"]
    image = Image(assemble(tmp_path, "--target=msp430", TWO_STRETCHES, sections).read_bytes())
    nodes = (NodeSetup(n, image, profile=True, inputs=(PinInput(0, 1, 5, n == 2),)) for n in (1, 2, 3))
    in_handlers = [
        sum(path.cycles for path in node.probes.profile.paths if path.parent == 1)
        for node in compare(1000 * MS, *nodes).nodes
    ]
    assert in_handlers[0] == in_handlers[2] > 2 * in_handlers[1]
