"""The MSP430F2617's modules and the Z1's other chips, used as Contiki-NG uses them."""

import functools
import struct
from pathlib import Path

import pytest

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, Link, NodeSetup, PinInput, SerialInput


@functools.cache
def image():
    return build(load_board("z1"), [Unit(Path(__file__).parent / "firmware" / "modules.c")]).image


def word(name):
    return struct.pack("<H", image().symbols[name].address)


def node(test, number=1, loads=(), **setup):
    vectors = tuple((0xFFC0 + 2 * vector, word("wake")) for vector in (19, 23, 26))
    memory = (("test", word(test)), ("node_id", struct.pack("<H", number)))
    return NodeSetup(number, image(), memory + vectors + loads, **setup)


def said(trace, number=1):
    assert trace.fault is None
    return [int(line.text) for line in trace.node(number).serial[:-1]]


@pytest.fixture
def run(simulate):
    def run(test, timing=None, **setup):
        return simulate(Job("z1", (node(test, **setup),), 10**10, timing=timing))

    return run


def test_the_dco_can_be_tuned_against_the_crystal(run):
    (step,) = said(run("tune_dco"))
    assert 243 < (1000 + 4394 * step) / 32768 < 245


def test_timer_periods_follow_the_mode_and_the_vector_names_each_flag_once(run):
    up, divided_by_8, up_and_down, passing_30, *vectors = said(run("timer_modes"))
    assert (up, divided_by_8, up_and_down, passing_30) == (100, 800, 198, 2 * (99 - 30))
    assert vectors == [2, 4, 10, 0]


def test_the_multiplier_in_its_four_modes(run):
    product = 0xFFFE * 3
    assert said(run("multiplier")) == [product, 0, 2**32 - 6, 0xFFFF, product - 1, 1, 2**32 - 7, 0xFFFF]


def test_each_low_power_mode_is_booked_and_the_deeper_two_stop_smclk(run):
    trace = run("low_power_modes")
    assert said(trace) == pytest.approx([7998080 / 8 / 64] * 2 + [0, 0], abs=40)
    slept = {state.cpu: ns for state, ns in trace.node(1).times(trace.node(1).run) if state.cpu != "active"}
    assert slept == pytest.approx({f"lpm{depth}": 1e9 / 64 for depth in range(4)}, rel=0.003)


def test_the_watchdog_resets_only_when_it_is_not_cleared(run):
    trace = run("watchdog_bites")
    assert said(trace) == [0, False, 1, True]
    (warning,) = trace.warnings
    assert warning.text == "rebooted (the watchdog ran out)"
    assert warning.time_ns == pytest.approx((50 * 400 + 512) / 32768 * 1e9, rel=0.005)


def test_a_pin_and_the_console_wake_the_cpu_and_lpm4_stops_the_crystal(run):
    trace = run("inputs", inputs=(PinInput(10**8, 1, 5, False), SerialInput(2 * 10**8, b"x")))
    assert said(trace) == [0, False, ord("x"), 2]


def test_an_i2c_write_takes_nine_clocks_a_byte(run):
    assert said(run("i2c")) == [3 * 9 + 1]


@pytest.mark.parametrize(("timing", "bits"), [(None, 8), ("cpux", 10)])
def test_a_console_byte_takes_as_long_as_the_timing_says(run, timing, bits):
    before, last = run("code_in_ram", timing=timing).node(1).serial[-2:]
    assert last.time_ns - before.time_ns == pytest.approx(len("END\n") * bits / 115200 * 1e9, rel=0.05)


def test_the_serial_flash_holds_the_id_as_contiki_reads_it(run):
    assert said(run("serial_flash", number=0x1234), 0x1234) == [0xAD, 0xDE, 0x12, 0x34, 0]


@pytest.mark.parametrize(("timing", "ack_gap_ns"), [(None, 224_000), ("cpux", 192_000)])
def test_a_frame_to_a_long_address_reaches_only_its_node_and_is_acknowledged(simulate, timing, ack_gap_ns):
    nodes = tuple(node("radio", number) for number in (1, 2, 3))
    trace = simulate(Job("z1", nodes, 10**9, links=(Link(1, 2), Link(2, 1), Link(1, 3)), timing=timing))
    frame, ack = trace.packets
    assert (frame.heard_by, ack.heard_by, ack.start_ns - frame.end_ns) == ((2,), (1,), ack_gap_ns)
    footer = [0, 0x80 | 105]
    assert said(trace, 2) == [True, 17, *b"\x61\x0c\x2a\xcd\xabADDRESS\x02hi", *footer]
    assert said(trace, 1) == [True, 5, 2, 0, 0x2A, *footer]
    assert said(trace, 3) == [False]


def test_the_radios_aes_gives_the_published_ciphertext(run):
    assert bytes(said(run("radio_aes"))).hex() == "69c4e0d86a7b0430d8cdb78070b4c55a"


def test_code_and_data_above_64_kb_and_an_interrupt_from_there(run):
    # addx.w &0x12100, r12; bis #CPUOFF, sr; reta
    code = struct.pack("<6H", 0x18C0, 0x521C, 0x2100, 0xD032, 0x10, 0x0110)
    loads = ((0x12000, code), (0x12100, b"\x2a\0"))
    assert said(run("upper_memory", loads=loads)) == [1042]


def test_code_in_ram_may_change(run):
    assert said(run("code_in_ram")) == [5, 6]


def test_what_is_not_modelled_warns(run):
    texts = [warning.text for warning in run("unmodelled").warnings]
    assert texts == ["used the DMA controller, which is not modelled", "wrote to flash, which has no effect"]


@pytest.mark.parametrize(
    ("test", "text"),
    [
        ("null_call", "jumped to 0x0, where there is no code"),
        ("erased_call", "ran into erased flash at 0xF000"),
        ("no_handler", "took an interrupt that has no handler at 0xFFFA"),
        ("endless_recursion", "ran out of stack: it pushed to 0x10FE, outside RAM"),
        ("reset_loop", "is in a reset loop (it wrote WDTCTL without the password)"),
    ],
)
def test_a_fault_says_what_happened(run, test, text):
    assert run(test).fault.text == text


@pytest.mark.parametrize(
    ("test", "text"), [("null_call", "no code"), ("erased_call", "no code"), ("reset_loop", "reset loop")]
)
def test_cooja_does_not_pass_lost_firmware_off_as_a_result(cooja, test, text):
    setup = NodeSetup(1, image(), (("test", word(test)),))
    (trace,) = cooja.run([Job("z1", (setup,), 10**9, measure_from_ns=0)])
    assert text in trace.fault.text
