"""The parts of the CC2538 that Contiki-NG and RIOT rely on, and motewatt's own HAL does not use."""

import struct
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.image import Image
from motewatt.values.job import Job, Link, NodeSetup, PinInput, SerialInput

BOARD = load_board("cc2538")
MS = 1_000_000


def routine(file, name, **setup):
    image = build(BOARD, [Unit(Path(__file__).parent / "firmware" / file, ("-Wall", "-Werror"))]).image
    memory = (("routine", struct.pack("<I", image.symbols[name].address | 1)), *setup.pop("memory", ()))
    return NodeSetup(1, image, memory, **setup)


def system(name, **setup):
    return routine("system.c", name, **setup)


def radio(name, frame=b""):
    return routine("rf_core.c", name, memory=[("frame", bytes([len(frame)]) + frame)])


def job(*nodes):
    ids = range(1, len(nodes) + 1)
    links = tuple(Link(a, b) for a in ids for b in ids if a != b)
    return Job("cc2538", tuple(replace(node, id=i) for i, node in enumerate(nodes, 1)), 500 * MS, links=links)


@pytest.fixture
def clean(simulate):
    def run(*nodes):
        trace = simulate(job(*nodes))
        assert (trace.fault, trace.warnings) == (None, ())
        return trace

    return run


def said(node):
    return {line.text.split()[0]: int(line.text.split()[1]) for line in node.serial[:-1]}


def times_us(node, phase):
    return {state.cpu: ns / 1e3 for state, ns in node.times(node.phases[phase])}


def to_long_address(address, length=40):
    header = struct.pack("<HBHQQ", 0xDC61, 5, 0xABCD, address, 9)
    return header + bytes(range(length - len(header)))


OWN_ADDRESS = 0x0807060504030201


def test_the_roms_functions(clean):
    (node,) = clean(system("use_rom")).nodes
    assert said(node) == {
        "1123456789": zlib.crc32(b"123456789"),
        "order": 2,
        "flash": 512 * 1024,
        "programmed": 0x000F000F,
        "refused": 1,
        "erased": 0xFFFFFFFF,
    }


def test_an_image_without_a_valid_cca_starts_with_a_warning(simulate):
    node = system("use_rom")
    valid = struct.pack("<III", 0xF6FFFFFF, 0, 0x200000)
    spoiled = node.image.elf.replace(valid, struct.pack("<III", 0xF6FFFFFF, 1, 0x200000))
    trace = simulate(job(replace(node, image=Image(spoiled))))
    assert (trace.fault, "needs a CCA" in trace.warnings[0].text) == (None, True)


def test_a_general_purpose_timer_counts_the_divided_clock(clean):
    (node,) = clean(system("use_timer")).nodes
    assert times_us(node, "setup") == {"active-16mhz": pytest.approx(1000, abs=3)}
    assert node.phases["cipher"].duration_ns / 1e3 == pytest.approx(1500 + 300, abs=6)
    assert times_us(node, "send")["pm0-16mhz"] == pytest.approx(300, abs=3)


def test_power_modes_stop_clocks_lose_memory_and_take_time_to_leave(clean):
    (node,) = clean(system("sleep_in_each_mode")).nodes
    assert said(node) == {"systicks": 5, "kept_in_pm1": 1, "kept_in_pm2": 0}
    assert times_us(node, "setup")["pm0"] == pytest.approx(5000, abs=20)
    long_pm1, short_pm1, pm2 = (times_us(node, phase) for phase in ("send", "compute", "receive"))
    assert long_pm1["pm1"] == pytest.approx(1000e6 / 32768, abs=50)
    assert (long_pm1["waking"], pm2["waking"]) == pytest.approx((4, 136), abs=0.01)
    assert (long_pm1["active-rc"], pm2["active-rc"]) == pytest.approx((300, 300), abs=5)
    assert 64 < short_pm1["active-rc"] < 100, "the crystal still rings"


def test_the_watchdog_resets_a_chip_that_stops_feeding_it(simulate):
    trace = simulate(job(system("feed_the_watchdog_and_then_starve_it")))
    (node,), (warning,) = trace.nodes, trace.warnings
    assert [line.text for line in node.serial] == ["cause 0", "cause 2", "END"]
    assert warning.text == "rebooted (its watchdog ran out)"
    assert (warning.time_ns - node.serial[0].time_ns) * 32768 / 1e9 == pytest.approx(4 * 50 + 64, abs=2)


def test_a_reset_loop_is_a_fault_with_its_place(simulate):
    work = job(system("reset_for_ever"))
    assert "in reset_for_ever(), node 1 is in a reset loop" in work.describe(simulate(work).fault)


def test_the_random_generator_has_its_polynomials_period(clean):
    """x^16 + x^15 + x^2 + 1 is (x + 1) times a primitive polynomial of degree 15."""
    assert said(clean(system("count_random_numbers")).nodes[0]) == {"period": 2**15 - 1}


def test_a_pin_interrupts_and_wakes_the_chip(clean):
    press = (PinInput(5 * MS, 0, 3, False), PinInput(20 * MS, 0, 3, True))
    (node,) = clean(system("wait_for_a_button", inputs=press)).nodes
    assert said(node) == {"pulled_up": 8, "edges": 8, "woken_by": 8}
    assert node.phases["setup"].start_ns == pytest.approx(5 * MS, abs=2000)
    assert node.phases["cipher"].start_ns == pytest.approx(20 * MS + 136_000, abs=2000)
    assert times_us(node, "setup")["pm3"] > 14_900


def test_the_uart_receives_inputs_in_turn(clean):
    typed = (SerialInput(2 * MS, b"the quick brown "), SerialInput(3 * MS, b"fox jumps\n"))
    assert clean(system("shout", inputs=typed)).nodes[0].serial[0].text == "THE QUICK BROWN FOX JUMPS"


def test_what_is_not_modelled_is_reported_with_its_place(simulate):
    work = job(system("touch_what_is_not_modelled"))
    first, second = map(work.describe, simulate(work).warnings)
    assert "in touch_what_is_not_modelled(), node 1 wrote address 0x40008000" in first
    assert "register 0x14 of Cc2538SleepTimer" in second


def test_a_frame_goes_by_dma_to_a_long_address_and_is_timed(clean):
    frame = to_long_address(OWN_ADDRESS)
    trace = clean(radio("send_by_dma", frame), radio("receive_by_dma"))
    sender, receiver = map(said, trace.nodes)
    assert [packet.data[:-2] for packet in trace.packets] == [frame, bytes([2, 0, 5])]
    assert sender == {"dma_interrupt": 1, "acknowledgement": 1 + 5}
    assert receiver.pop("since_delimiter") / 32 == pytest.approx((1 + len(frame) + 2) * 32, abs=4)
    assert receiver == {"last_byte": frame[-1], "checksum_ok": 1, "interrupt": 1}


def test_a_frame_for_another_long_address_leaves_no_trace(clean):
    trace = clean(radio("send_by_dma", to_long_address(OWN_ADDRESS + 1)), radio("receive_by_dma"))
    assert (len(trace.packets), said(trace.nodes[1])) == (1, {"interrupt": 0})


def test_the_rx_fifo_signals_its_threshold_and_overflows(clean):
    trace = clean(radio("send_thrice", to_long_address(OWN_ADDRESS, 80)), radio("let_the_fifo_overflow"))
    assert said(trace.nodes[1]) == {
        "at_threshold": 21,
        "count": 128,
        "signals": 0x40,
        "errors": 4,
        "flushed": 0,
    }
    assert [packet.sender for packet in trace.packets] == [1, 2, 1, 1], "only the first frame fitted"


def test_sending_if_clear_defers_to_a_neighbour(clean):
    frame = to_long_address(3, 100)
    alone = clean(radio("send_if_clear", frame))
    crowded = clean(radio("send_if_clear", frame), radio("send_by_dma", frame))
    assert (said(alone.nodes[0]), len(alone.packets)) == ({"sampled_clear": 1}, 1)
    assert (said(crowded.nodes[0]), len(crowded.packets)) == ({"sampled_clear": 0}, 1)


def test_the_strobe_processor_backs_off_until_the_channel_is_clear(clean):
    frame = to_long_address(3, 100)
    trace = clean(radio("send_by_program", frame), radio("send_by_dma", frame))
    first, second = trace.packets
    assert (second.sender, second.data[:-2]) == (1, frame)
    assert 192_000 <= second.start_ns - first.end_ns <= 192_000 + 2 * 320_000
    assert said(trace.nodes[0]) == {"busy": pytest.approx(108 * 32 / 640, abs=1), "stopped": 1}


def test_each_node_hears_its_own_noise_once_the_rssi_is_valid(clean):
    first, second = clean(radio("gather_noise"), radio("gather_noise")).nodes
    assert said(first)["noise"] != said(second)["noise"]
    assert first.phases["setup"].duration_ns / 1e3 == pytest.approx(192 + 128, abs=8)


def test_the_radio_needs_the_crystal(simulate):
    trace = simulate(job(radio("listen_without_the_crystal")))
    assert "needs the 32 MHz crystal" in trace.warnings[0].text
    assert {state.radio for state in trace.nodes[0].states} == {"off"}
