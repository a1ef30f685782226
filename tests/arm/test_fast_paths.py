"""Compiled blocks and skipped loops change no result: each run here is also made with `FastPaths false`."""

import random
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import pytest
import thumb_streams

from motewatt.preparing.build import Unit, build
from motewatt.producing.engines.renode.script import Command
from motewatt.values.boards import load_board
from motewatt.values.job import Job, Link, NodeSetup, PinInput, PowerInput
from motewatt.values.trace import Trace

HERE = Path(__file__).parent
STACK = HERE.parents[1] / "benchmarks" / "stack.c"
BOARDS = ["cc2538", "cc2650"]
MS = 10**6
HEADERS = '#include "hal/cortex-m3/cortex_m3.h"\n#include "hal/hal.h"\n#include "lib/print.h"\n'


@dataclass
class Outcome:
    trace: Trace
    compiled: float
    skipped: float
    followed: float
    """Shares of the last node's cycles."""

    def lines(self, node=0):
        return [line.text for line in self.trace.nodes[node].serial]


def image(board, *units):
    return build(load_board(board), list(units)).image


def alone(board, firmware, limit_ns):
    return Job(board, (NodeSetup(1, firmware, profile=True),), limit_ns, measure_from_ns=0)


@pytest.fixture(scope="module")
def both_ways(renode, simulate, tmp_path_factory):
    # A simulator compiles nothing until it has interpreted for a while.
    spin = tmp_path_factory.mktemp("spin") / "main.c"
    spin.write_text("int main(void) { for (;;) {} }\n")
    simulate(alone("cc2538", image("cc2538", Unit(spin)), 50 * MS))

    def both_ways(job):
        def share(counter, trace):
            (answer,) = renode.monitor.run(f'mach set "node{job.nodes[-1].id}"', f"cpu {counter}")
            return int(answer, 0) / trace.nodes[-1].run.cycles

        plain = simulate(job, Command("mote", "FastPaths", (False,)))
        assert share("CompiledCycles", plain) == share("SkippedCycles", plain) == 0
        fast = simulate(job)
        assert fast.model_dump() == plain.model_dump()
        return Outcome(fast, *(share(f"{kind}Cycles", fast) for kind in ("Compiled", "Skipped", "Deadline")))

    return both_ways


@pytest.fixture
def c_both_ways(both_ways, tmp_path):
    def c_both_ways(text, board="cc2538", limit_ns=150 * MS, **setup):
        (tmp_path / "main.c").write_text(HEADERS + text)
        job = alone(board, image(board, Unit(tmp_path / "main.c")), limit_ns)
        return both_ways(replace(job, nodes=(replace(job.nodes[0], **setup),)))

    return c_both_ways


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("seed", range(2))
def test_random_programs(both_ways, tmp_path, board, seed):
    """There is more code than the CC2650's cache holds."""
    (tmp_path / "streams.S").write_text(thumb_streams.functions(seed, count=120, length=10))
    options = ("-DCOUNT=120", "-DROUNDS=200", *(["-DHAS_VIMS"] if board == "cc2650" else []))
    firmware = image(board, Unit(HERE / "streams.c", options), Unit(tmp_path / "streams.S"))
    outcome = both_ways(alone(board, firmware, 2000 * MS))
    assert outcome.trace.fault is None
    assert len(outcome.lines()) == 1
    assert outcome.compiled > 0.8


@pytest.mark.parametrize("board", BOARDS)
def test_a_stack_that_ticks_and_polls(both_ways, board):
    root, other = (image(board, Unit(STACK, (f"-DROOT={is_root}",))) for is_root in (1, 0))
    nodes = tuple(
        NodeSetup(n, root if n == 1 else other, drift_ppm=7.0 * n, profile=True, stacks="any")
        for n in (1, 2, 3)
    )
    switches = (PowerInput(4000 * MS + 1234, False), PowerInput(4100 * MS, True))
    nodes = (nodes[0], replace(nodes[1], inputs=switches), nodes[2])
    links = tuple(Link(*ends) for pair in pairwise((1, 2, 3)) for ends in (pair, pair[::-1]))
    outcome = both_ways(Job(board, nodes, 6000 * MS, measure_from_ns=50 * MS, links=links))
    assert "beacon 2 at depth 2" in outcome.lines(2)
    assert outcome.compiled > 0.9
    assert outcome.skipped > 0.4


TICKING = r"""
static volatile uint32_t ticks, passes;
void systick_handler(void) { ticks++; }
__attribute__((noinline)) static uint32_t copy(volatile uint32_t *from) { volatile uint32_t it = *from; return it; }
__attribute__((noinline)) static uint32_t spoil(void) { volatile uint32_t it = 77; return it - 77; }
int main(void)
{
    hal_init();
    SYST_RVR = 40008, SYST_CVR = 0, SYST_CSR = 7;
    for (uint32_t goal = 1; goal < 50; goal++) {
        ticks_t deadline = hal_now() + 30;
        %s
    }
    (void)copy, (void)spoil;
    print_number(passes), print("\n");
    for (;;) wait_for_interrupt(false);
}
"""

WAITS = {
    "for a variable": "(void)deadline; while (ticks < goal) {}",
    "through calls that share a stack slot": "(void)deadline; while (copy(&ticks) + spoil() < goal) {}",
    "in a critical section": "(void)deadline; for (uint32_t t = 0; t < goal;) irq_disable(), t = ticks, irq_enable();",
    "for a deadline": "while (!hal_reached(hal_now(), deadline)) {}",
    "for a flag that its read clears": "(void)deadline; while (!(SYST_CSR & 1 << 16)) {}",
}
WORKS = {
    "counts in memory": "(void)deadline; while (ticks < goal) passes++;",
    "counts in a register": "uint32_t n = 0; while (!hal_reached(hal_now(), deadline)) n++; passes += n;",
    "changes one byte": "(void)deadline; while (ticks < goal) ((volatile uint8_t *)&passes)[1] += 3, spoil();",
    "writes a register": "(void)deadline; while (ticks < goal) REG(0xE000ED10) = 0;",
    "counts while one register is steady": (
        "(void)deadline; for (int i = 0; i < 80; i++) while ((REG(0x400D2004) >> 26 & 1) == (i & 1u)) passes++;"
    ),
    "reads SysTick's count": "(void)deadline; while (SYST_CVR > 100) {} while (SYST_CVR <= 100) {}",
}


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("wait", WAITS)
def test_a_loop_that_waits_is_skipped(c_both_ways, board, wait):
    outcome = c_both_ways(TICKING % WAITS[wait], board)
    assert outcome.lines() == ["0"]
    assert outcome.skipped > 0.4


@pytest.mark.parametrize("work", WORKS)
def test_a_loop_that_does_something_is_not(c_both_ways, work):
    outcome = c_both_ways(TICKING % WORKS[work])
    assert outcome.compiled > 0.5
    assert outcome.skipped < 0.05


DEADLINES = {
    "has passed": "while ((int32_t)(hal_now() - deadline) < 0) {}",
    "is met exactly": "while (hal_now() != deadline) {}",
    "is kept in a variable": "while ((int32_t)((seen = hal_now()) - deadline) < 0) {}",
    "is handed on": "while ((int32_t)(seen - deadline) < 0 || (int32_t)(hal_now() - deadline) < 0) "
    "older = seen, seen = deadline;",
    "is compared in 64 bits": "while ((uint64_t)hal_now() + base < (uint64_t)deadline + base) {}",
}
TIMED = r"""
static volatile uint32_t seen, older, sum;
static volatile uint64_t base = 0xFFFFF000;
void systick_handler(void) { sum = sum * 31 + seen + older; }
int main(void)
{
    hal_init();
    SYST_RVR = 200003, SYST_CVR = 0, SYST_CSR = 7;
    for (uint32_t round = 0; round < 60; round++) {
        ticks_t deadline = hal_now() + 200 + round * 14;
        %s
        sum = sum * 31 + hal_now() + seen + older;
    }
    (void)base;
    print_number(sum), print("\n");
    for (;;) wait_for_interrupt(false);
}
"""


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("deadline", DEADLINES)
def test_a_wait_for_a_deadline_is_skipped_over_many_ticks(c_both_ways, board, deadline):
    """The run crosses the ends of bytes and of a second."""
    outcome = c_both_ways(TIMED % DEADLINES[deadline], board, 1300 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.followed > 0.75


@pytest.mark.parametrize("board", BOARDS)
def test_a_carry_and_both_operands_may_all_come_from_the_time(c_both_ways, board):
    """Compilers make a mask of a comparison in this way."""
    wait = """for (uint32_t early = 1; early;) {
        early = hal_now();
        __asm__("cmp %0, %1; sbcs %0, %0" : "+l"(early) : "l"(deadline) : "cc");
    }"""
    outcome = c_both_ways(TIMED % wait, board, 1300 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.followed > 0.75


def random_term(rng, depth):
    if depth == 0:
        return rng.choice(["now", "now", "seen", "round", str(rng.randrange(1, 300)) + "u"])
    a, b = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    shift = rng.randrange(1, 9)
    forms = [f"({a} {op} {b})" for op in "+-^&|*<"] + [f"({a} >> {shift})", f"({a} << {shift})"]
    return rng.choice([*forms, f"(uint8_t){a}", f"({a} & 8 ? {b} : {a})", f"({a} / ({b} | 1))"])


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("seed", range(3))
def test_random_uses_of_the_time(c_both_ways, board, seed):
    """A handler adds up what each loop leaves in memory, at times that fall anywhere in a pass."""
    rng = random.Random(seed)
    effects = ["", "seen = now;", "older = seen, seen = now;", "older = %s;", "if (%s & 16) older = round;"]
    loops = [
        f"case {case}: for (uint32_t now; (int32_t)((now = hal_now()) - deadline) < 0;) {{ "
        f"{rng.choice(effects).replace('%s', random_term(rng, 2))} "
        f"if (({random_term(rng, rng.randrange(3))} & 127) == 77) break; }} break;"
        for case in range(20)
    ]
    outcome = c_both_ways(TIMED % f"switch (round % 20) {{ {' '.join(loops)} }}", board, 1300 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.followed > 0.1


STOPPED = r"""
static volatile uint32_t sum, seen, rung;
__attribute__((used)) static void add(const uint32_t *frame)
{
    SYST_CSR = 0, rung = 1;
    sum = (sum * 31 + frame[0] + frame[1] + frame[2] + frame[3]) * 31 + frame[6] + frame[7] + seen;
}
__attribute__((naked)) void systick_handler(void) { __asm__("mov r0, sp; b add"); }
__attribute__((noinline)) static uint32_t mix(uint32_t now, uint32_t round) { return %s; }
int main(void)
{
    hal_init();
    for (uint32_t delay = 10; delay < 110; delay++)
        for (uint32_t round = 0, now = sum; round < 150; round++) {
            rung = 0, SYST_RVR = delay, SYST_CVR = 0, SYST_CSR = 7;
            do {
                seen = %s;
                if (round %% 64 == 50) seen += REG(0xE000ED10);
                now += mix(seen, round);
                seen = now + REG(0xE000ED10);
            } while (!rung);
        }
    print_number(sum), print("\n");
    for (;;) wait_for_interrupt(false);
}
"""


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("seed", range(3))
def test_an_interrupt_that_keeps_coming_at_one_place(c_both_ways, board, seed):
    """It does so at each cycle of a loop in turn. The handler adds up where it came, and what it found."""
    rng = random.Random(seed)
    terms = (f"now + (round ^ {random_term(rng, 3)})" for _ in range(2))
    outcome = c_both_ways(STOPPED % tuple(terms), board, 400 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.compiled > 0.8


def test_a_short_wait_for_a_steady_bit_is_skipped(c_both_ways):
    """The AUX domain comes up before compiled code would next return by itself."""
    text = r"""
        int main(void)
        {
            hal_init();
            for (int i = 0; i < 1000; i++) {
                REG(0x40091010) = 0, REG(0x40091010) = 1;
                __asm__ volatile("1: ldr r0, [%0]; lsls r0, #26; bpl 1b" : : "l"(0x40091014) : "r0", "cc");
            }
            for (;;) wait_for_interrupt(false);
        }
    """
    assert c_both_ways(text, "cc2650").skipped > 0.9


ASKING = r"""
#include "hal/cc26xx/rf_core.h"
static volatile struct __attribute__((aligned(4))) { uint16_t id; int8_t rssi, highest; uint8_t info, spare[3]; } cca;
static volatile uint32_t sum;
void systick_handler(void) { sum = sum * 31 + cca.info + cca.rssi + cca.spare[0]; }
__attribute__((noinline)) static uint32_t ask(void)
{
    cca.id = 0x2403, cca.info = 0xFF;
    rf_command((void *)&cca);
    return cca.info;
}
int main(void)
{
    hal_init();
    radio_init(&(struct radio_config){.raw = true});
    radio_wake();
    SYST_RVR = 400003, SYST_CVR = 0, SYST_CSR = 7;
    for (uint32_t round = 0; round < 30; round++) {
        radio_listen();
        ticks_t now, deadline = hal_now() + 200 + round * 14;
        uint32_t first = ask();
        %s
        sum = sum * 31 + hal_now() + first;
        radio_idle();
    }
    print_number(sum), print("\n");
    for (;;) wait_for_interrupt(false);
}
"""
UNTIL = "while (!hal_reached(now = hal_now(), deadline))"
QUESTIONS = {
    "for the channel's state": f"{UNTIL} ask();",
    "for the level": f"{UNTIL} rf_direct(RF_GET_RSSI);",
    "until the level is valid, and then again": f"{UNTIL} if (ask() != first) break; sum += hal_now(); {UNTIL} ask();",
    "after an unaligned store": f'{UNTIL} {{ __asm__ volatile("str %0, [%1, #2]" : : "l"(0), "l"(&cca)); ask(); }}',
}
ORDERS = {
    "gives another command": f"{UNTIL} rf_direct(0x0406);",
    "asks two things": f"{UNTIL} ask(), rf_direct(RF_GET_RSSI);",
    "clears the acknowledgement": f"{UNTIL} ask(), REG(0x4004101C) = 0;",
    "keeps the time beside the answer": f"{UNTIL} *(volatile uint32_t *)&cca.info = now, rf_command((void *)&cca);",
    "does not wait for the answer": f"{UNTIL} RFC_CMDR = (uint32_t)&cca; while (!RFC_CMDSTA) {{}}",
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_loop_that_keeps_asking_the_radio_is_skipped(c_both_ways, question):
    outcome = c_both_ways(ASKING % QUESTIONS[question], "cc2650", 400 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.followed > 0.75


@pytest.mark.parametrize("order", ORDERS)
def test_a_loop_that_does_more_with_it_is_not(c_both_ways, order):
    outcome = c_both_ways(ASKING % ORDERS[order], "cc2650", 400 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.followed < 0.05


def test_a_held_register_is_read_again_after_a_tick_or_a_write(c_both_ways):
    """The loop adds up every reading of the RTC, and now and then sets it to just before a second's end."""
    work = """for (uint32_t i = 0; i < 2000; i++) {
        sum = sum * 31 + hal_now() + REG(0x40092008);
        if (i % 700 == round) REG(0x4009200C) = 0xFFF00000;
    }
    (void)deadline;"""
    outcome = c_both_ways(TIMED % work, "cc2650", 400 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.compiled > 0.9


def test_a_wait_for_one_bit_ignores_the_others(c_both_ways):
    """CLOCK_STA also shows the level of the 32 kHz clock."""
    outcome = c_both_ways(
        TICKING % "(void)deadline; REG(0x400D2000) |= 3 << 16; while (!(REG(0x400D2004) & 1 << 16)) {} "
        "REG(0x400D2000) &= ~(1 << 16); while (REG(0x400D2004) & 1 << 16) {}"
    )
    assert outcome.lines() == ["0"]
    assert outcome.skipped > 0.4


@pytest.mark.parametrize("test", ["lsls r1, r0, #4; bpl", "ands r1, r0, #0x80; beq", "tst r0, #1 << 16; beq"])
def test_an_interrupt_finds_the_ignored_bits_up_to_date(c_both_ways, test):
    """At 2 MHz, the 32 kHz level changes every few passes. The handler adds up the registers that it interrupted."""
    text = r"""
        static uint32_t sum, ticks;
        __attribute__((used)) static void add(uint32_t r0, uint32_t r1)
        {
            sum = sum * 31 + (r0 >> 26) + (r1 >> 26);
            if (++ticks == 200) print_number(sum), print("\n");
        }
        __attribute__((naked)) void systick_handler(void) { __asm__("b add"); }
        int main(void)
        {
            hal_init();
            REG(0x400D2000) |= 4;
            SYST_RVR = 4000, SYST_CVR = 0, SYST_CSR = 7;
            __asm__("1: ldr r0, [%%0]; %s 1b" : : "l"(0x400D2004) : "r0", "r1", "cc");
        }
    """
    outcome = c_both_ways(text % test, limit_ns=600 * MS)
    assert len(outcome.lines()) == 1
    assert outcome.skipped > 0.8


def test_the_roms_tables_cannot_be_written(c_both_ways):
    """Compiled code takes them as constants."""
    outcome = c_both_ways("int main(void) { hal_init(); REG(0x10000180) = 0; }", "cc2650")
    assert outcome.trace.fault.text == "wrote address 0x10000180, which is in ROM"


def test_a_functions_time_follows_the_clock_that_it_ran_on(c_both_ways):
    """The same function runs at 8, 4, 2 and 1 MHz in turn."""
    text = """
        __attribute__((noinline)) static void work(void) { for (volatile int i = 0; i < 50; i++) {} }
        int main(void)
        {
            hal_init();
            for (uint32_t i = 0; i < 400; i++) REG(0x400D2000) = (REG(0x400D2000) & ~7u) | (2 + i % 4), work();
            for (;;) wait_for_interrupt(false);
        }
    """
    paths = c_both_ways(text, limit_ns=300 * MS).trace.nodes[0].probes.profile.paths
    (work,) = (path for path in paths if path.calls == 400)
    assert sum(work.times_ns) == pytest.approx(work.cycles / 4 * (125 + 250 + 500 + 1000), abs=10)


def test_a_wait_in_the_rom_is_skipped(c_both_ways):
    outcome = c_both_ways(
        """
        int main(void)
        {
            void (*put)(uint32_t, uint8_t) = ((void (***)(uint32_t, uint8_t))0x10000180)[20][7];
            hal_init();
            print("-");
            for (int i = 0; i < 500; i++) put(0x40001000, i % 50 == 49 ? '\\n' : 'a');
            for (;;) wait_for_interrupt(false);
        }
        """,
        "cc2650",
    )
    assert outcome.lines()[1:] == ["a" * 49] * 9
    assert outcome.skipped > 0.7


FAULTS = {
    "read address 0x20008000": "for (volatile uint32_t *p = (void *)0x20000000;; p++) sum += *p;",
    "overflowed its stack": "for (int depth = 0;; depth += 4) sum += descend(depth);",
    "null pointer": "for (int i = 0;; i++) (i < 5000 ? step : nothing)();",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_hot_code_has_its_place_and_time(c_both_ways, fault):
    text = """
        static volatile uint32_t sum;
        static void (*volatile nothing)(void);
        __attribute__((noinline, used)) static void step(void) { sum++; }
        __attribute__((noinline, used)) static int descend(int n)
        {
            volatile int kept[16];
            kept[0] = n;
            return n ? descend(n - 1) + kept[0] : 0;
        }
        int main(void) { hal_init(); (void)nothing; %s }
    """
    outcome = c_both_ways(text % FAULTS[fault], stacks="any")
    assert fault in outcome.trace.fault.text
    assert outcome.compiled > 0 or "stack" in fault


def test_code_that_is_rewritten_in_flash_takes_effect_on_that_node_alone(both_ways, tmp_path):
    """Both nodes have run `value` often when one of them clears a bit of its constant."""
    (tmp_path / "main.c").write_text(
        HEADERS
        + r"""
        volatile const uint8_t rewrites = 0;
        __attribute__((naked, noinline, aligned(4))) static int value(void) { __asm__("movs r0, #3; bx lr"); }
        static void add_up(void)
        {
            uint32_t sum = 0;
            for (int i = 0; i < 50000; i++) sum += value();
            print_number(sum), print("\n");
        }
        int main(void)
        {
            hal_init();
            add_up();
            uint32_t mask = ~1u;
            if (rewrites) (*(int (**)(void *, uint32_t, uint32_t))0x58)(&mask, (uint32_t)value & ~1u, 4);
            add_up();
            for (;;) wait_for_interrupt(false);
        }
        """
    )
    firmware = image("cc2538", Unit(tmp_path / "main.c"))
    nodes = tuple(NodeSetup(n + 1, firmware, (("rewrites", bytes([n])),)) for n in (0, 1))
    outcome = both_ways(Job("cc2538", nodes, 200 * MS, measure_from_ns=0))
    assert [outcome.lines(0), outcome.lines(1)] == [["150000", "150000"], ["150000", "100000"]]
    assert outcome.compiled > 0.9


def test_a_node_with_threads_shares_no_return_from_a_handler(both_ways):
    firmware = image("cc2538", Unit(HERE / "switching.c"))
    nodes = tuple(
        NodeSetup(n, firmware, profile=True, inputs=(PinInput(0, 0, 3, n == 2),)) for n in (1, 2, 3)
    )
    trace = both_ways(Job("cc2538", nodes, 50 * MS, measure_from_ns=0)).trace

    def waits_by_thread(node):
        paths = node.probes.profile.paths
        return {
            firmware.function_at(paths[paths[path.parent].parent].address): path.calls
            for path in paths
            if firmware.function_at(path.address) == "wait_for_tick"
        }

    alone, switching = {"main": 180}, {"main": 180, "other": 180}
    assert [waits_by_thread(node) for node in trace.nodes] == [alone, switching, alone]
