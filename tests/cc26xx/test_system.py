"""Power, clocks, the ROM and the small peripherals, used as Contiki-NG uses them."""

import pytest
from cc26xx.script import TICK_US, Script, attempt, clocked, image, perform

from motewatt.values.boards import load_board
from motewatt.values.job import Job, NodeSetup, PinInput

PRCM, RTC, GPIO, IOC, VIMS = 0x40082000, 0x40092000, 0x40022000, 0x40081000, 0x40034000
UART, TIMER, TRNG, WATCHDOG = 0x40001000, 0x40010000, 0x40028000, 0x40080000
AUX_ON, OSC, NVIC_PENDING = 0x40091010, 0x400CA000, 0xE000E200
ROM_EVENT, ROM_AUX, ROM_DDI, ROM_INT, ROM_IOC, ROM_PRCM = 1, 8, 9, 12, 13, 14
ROM_TIMER, ROM_TRNG, ROM_UART, ROM_UDMA, ROM_VIMS = 18, 19, 20, 21, 22
SERIAL, PERIPHERALS, CPU_AND_VIMS = 2, 4, 0x30
UNUSED = 0xFFFFFFFF
AUX_US = 50
"""The HAL's start-up waits for the AUX domain once."""


def power_down(script, *, off=PERIPHERALS | CPU_AND_VIMS, micro_ldo=True):
    script.mark("setup").rom(ROM_PRCM, 6, off).write(PRCM + 0xC, micro_ldo).rom(ROM_PRCM, 14)
    return script.rom(ROM_PRCM, 5, PERIPHERALS).wait_for(PRCM + 0x140, PERIPHERALS).mark()


def with_alarm(ticks=656):
    return Script().write(RTC + 0x18, ticks).write(RTC + 0x14, 1)


@pytest.mark.parametrize(
    ("options", "aux", "state", "waking_us"),
    [
        ({}, 0, "standby", 151),
        ({}, 1, "idle", 14),
        ({"micro_ldo": False}, 0, "idle", 14),
        ({"off": CPU_AND_VIMS}, 0, "idle", 14),
        ({"off": PERIPHERALS}, 0, "sleep", 0),
    ],
)
def test_standby_needs_everything_off_and_takes_longest_to_leave(simulate, options, aux, state, waking_us):
    _, result = perform(simulate, power_down(with_alarm().write(AUX_ON, aux), **options))
    times = result.cpu_us()
    assert times.pop(state) == pytest.approx(10_000, abs=50)
    assert times.pop("waking", 0) == pytest.approx(waking_us, abs=0.01)
    assert list(times) == ["active"]


def test_standby_warns_of_a_wake_up_event_that_is_not_selected(simulate):
    (warning,) = attempt(simulate, power_down(with_alarm().rom(ROM_EVENT, 0, 0, 63))).warnings
    assert "AON_EVENT does not select" in warning.text


def test_the_cache_is_lost_in_standby_unless_it_is_retained(simulate):
    def cycles(retention):
        script = power_down(with_alarm().write(PRCM + 0x224, retention))
        return perform(simulate, script.mark("cipher").read(VIMS).until(0).mark())[1].node.run.cycles

    assert cycles(0) > cycles(3)


def test_a_compare_value_just_past_fires_at_once_and_an_older_one_does_not(simulate):
    script = Script().write(RTC + 0x8, 5)
    script.write(RTC + 0x1C, (4 << 16) + 100).write(RTC + 0x20, (4 << 16) - 100).write(RTC + 0x14, 0x10100)
    assert perform(simulate, script.until(5_000_200).read(RTC + 0x4))[1].answers == [0x100]


def test_channel_two_repeats_and_a_sync_waits_for_the_slow_clock(simulate):
    script = Script().write(RTC + 0x20, 20).write(RTC + 0x24, 20).write(RTC + 0x14, 0x50000)
    script.until(110e6 / 65536).read(RTC + 0x20).mark("setup").write(RTC + 0x2C, 1).read(RTC + 0x2C)
    _, result = perform(simulate, script.mark("cipher").read(RTC + 0x2C).mark())
    assert result.answers[0] == 120
    assert TICK_US - 6 < result.cpu_us()["active"] < TICK_US + 3
    assert result.cpu_us("cipher")["active"] < 4


def test_the_crystal_takes_its_time_and_the_rom_waits_for_it(simulate):
    script = Script("cc1310").write(AUX_ON, 1).rom(ROM_AUX, 0, 0x241).rom(ROM_AUX, 2, 0x241).returned()
    script.mark("setup").rom(ROM_DDI, 1, OSC, 0, 1, 0, 1).rom(ROM_DDI, 3, OSC, 0x34, 1 << 28, 28).returned()
    script.rom(0, 14).mark().rom(ROM_DDI, 3, OSC, 0x34, 1 << 28, 28).returned()
    script.rom(ROM_DDI, 0, OSC, 0, 1 << 29, 1).read(OSC)
    _, result = perform(simulate, script)
    assert result.answers == [0x11, 0, 1, 1 << 29 | 0xD]
    assert result.cpu_us()["active"] == pytest.approx(155, abs=5)
    assert "idle" in {state.radio for state in result.node.states}


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (lambda: Script().read(OSC), "while the AUX domain was off"),
        (lambda: Script().read(0x40041004), "RF core while its power domain was off"),
        (lambda: Script().read(0x40024790), "AES engine while"),
        (lambda: Script().read(TRNG), "TRNG while"),
        (lambda: Script().rom(ROM_PRCM, 6, PERIPHERALS).read(GPIO + 0x80), "GPIO while"),
        (lambda: Script().rom(ROM_UDMA, 3), "function 3 of the ROM's Udma table"),
    ],
)
def test_what_has_no_power_or_no_model_is_a_fault_that_names_it(simulate, script, words):
    assert words in attempt(simulate, script()).fault.text


def test_the_rom_sets_the_cache_the_interrupts_and_the_pins(simulate):
    script = Script().rom(ROM_VIMS, 1, VIMS, 3).rom(ROM_VIMS, 0, VIMS, 1, 0).read(VIMS + 4)
    script.rom(ROM_INT, 6, 16 + 33).read(NVIC_PENDING + 4).rom(ROM_INT, 8, 16 + 33).read(NVIC_PENDING + 4)
    script.rom(ROM_IOC, 15, 6).rom(ROM_IOC, 8, 6, 1 << 29).write(GPIO + 4, 1 << 16).read(
        GPIO + 0xC0, IOC + 24
    )
    script.rom(ROM_PRCM, 13, PERIPHERALS).returned().rom(ROM_PRCM, 13, PERIPHERALS | SERIAL).returned()
    assert perform(simulate, script)[1].answers == [0xB, 2, 0, 1 << 6, 0x20006000, 1, 2]


def test_the_rom_prints_at_the_rate_that_it_was_given(simulate):
    script = clocked(0x200).rom(ROM_IOC, 16, UART, 2, 3, UNUSED, UNUSED).read(IOC + 8, IOC + 12)
    script.rom(ROM_UART, 1, UART, 48_000_000, 9600, 0x60).write(UART + 0x30, 0x101).mark("setup")
    for byte in b"ROM\n":
        script.rom(ROM_UART, 7, UART, byte)
    _, result = perform(simulate, script.rom(ROM_UART, 3, UART).mark())
    assert (result.node.serial[0].text, result.answers) == ("ROM", [0x2000600F, 0x6010])
    assert result.cpu_us()["active"] == pytest.approx(4 * 10e6 / 9600, abs=10)


def test_a_button_wakes_the_chip_from_standby(simulate):
    script = (
        Script(inputs=[PinInput(20_000_000, 0, 20, False)]).rom(ROM_IOC, 14, 20).rom(ROM_IOC, 6, 20, 0x4000)
    )
    script.rom(ROM_IOC, 5, 20, 1, 1 << 16).rom(ROM_INT, 4, 16).rom(ROM_EVENT, 0, 3, 32).read(GPIO + 0xC0)
    _, result = perform(simulate, power_down(script).read(GPIO + 0xC0, GPIO + 0xE0))
    assert result.answers == [1 << 20, 0, 1 << 20]
    assert result.cpu_us()["standby"] == pytest.approx(20_000 - AUX_US, abs=80)


def test_a_one_shot_timer_counts_microseconds_and_stops_itself(simulate):
    script = (
        clocked(0x000).rom(ROM_TIMER, 0, TIMER, 0x04002100).write(TIMER + 0x3C, 47).write(TIMER + 0x2C, 500)
    )
    script.mark("setup").write(TIMER + 0xC, 0x100).wait_for(TIMER + 0x1C, 0x100).mark().read(TIMER + 0xC)
    _, result = perform(simulate, script)
    assert (result.answers, result.cpu_us()["active"]) == ([0], pytest.approx(503, abs=3))


def test_random_numbers_take_their_samples_and_differ_by_node(simulate):
    script = clocked(0x401).write(TRNG + 0x18, 150 << 16).mark("setup")
    script.write(TRNG + 0x14, 300 << 16 | 1 << 10)
    for _ in range(2):
        script.wait_for(TRNG + 8, 1).rom(ROM_TRNG, 1, 2).returned()
    _, first, second = perform(simulate, script.mark(), script)
    assert len({*first.answers, *second.answers}) == 4
    assert first.cpu_us()["active"] == pytest.approx((300 + 150) * 256 / 48, abs=15)


def guarded(script):
    """A watchdog that times out after 2 ms, and is locked."""
    return (
        script.write(WATCHDOG, 3000).write(WATCHDOG + 8, 3).write(WATCHDOG + 0xC00, 0).write(WATCHDOG + 8, 1)
    )


def test_the_watchdog_resets_at_its_second_time_out_after_the_last_feed(simulate):
    trace = attempt(simulate, guarded(Script()).until(3000).write(WATCHDOG + 0xC, 1).until(100_000))
    assert "the watchdog ran out" in trace.warnings[0].text
    assert trace.warnings[0].time_ns / 1e3 == pytest.approx(7000 + AUX_US, abs=80)


def test_the_watchdog_rests_in_standby(simulate):
    script = power_down(guarded(with_alarm())).read(WATCHDOG + 0x10).write(WATCHDOG + 0xC00, 0x1ACCE551)
    assert perform(simulate, script.write(WATCHDOG + 8, 1))[1].answers == [0]


@pytest.mark.parametrize(("board", "chip"), [("cc2650", 0x8B99A), ("cc1310", 0x2B9BE)])
def test_start_up_code_finds_its_chip_and_the_second_view_of_flash(simulate, board, chip):
    _, result = perform(simulate, Script(board).read(0x50001318, 0x50003FC8))
    assert (result.answers[0] >> 12, result.answers[1]) == (chip, 0xFFFFFFFF)


def test_the_two_platform_files_differ_only_where_the_chips_do():
    first, second = (load_board(name).repl.read_text().splitlines()[1:] for name in ("cc2650", "cc1310"))
    differing = [a.split()[0] for a, b in zip(first, second, strict=True) if a != b]
    assert differing == ["deviceId:", "userId:", "subGhz:"]


@pytest.mark.parametrize(("board", "modes", "selected"), [("cc2650", 0x2F, 5), ("cc1310", 0x09, 3)])
def test_the_chip_names_its_radio_modes_and_takes_no_other(simulate, board, modes, selected):
    script = (
        Script(board).write(PRCM + 0x1D0, selected).write(PRCM + 0x1D0, 4).read(PRCM + 0x1D4, PRCM + 0x1D0)
    )
    assert perform(simulate, script, warns="selected radio mode 4")[1].answers == [modes, selected]


def test_a_program_that_sleeps_only_on_a_chip_with_802154_does_sleep(simulate):
    script = with_alarm().wait_for(PRCM + 0x1D4, 1 << 2).mark("setup").sleep(deep=False).mark()
    assert perform(simulate, script)[1].cpu_us()["sleep"] == pytest.approx(10_000, abs=50)


def test_registers_start_with_the_manuals_values(simulate):
    values = {
        0x40090004: 0xE0,  # RESETCTL
        0x40091008: 0xF,  # MCUCFG
        0x40093004: 0x3F3F3F,  # AUXWUSEL
        0x40094004: 6,  # IOSTRMED
        0x40082030: 3,  # VIMSCLKG
        0x4003002C: 32,  # FLASH_SIZE
        0x40032430: 0x200004,  # FCFG_B0_SSIZE0
        0x50001344: 31,  # IOCONF
    }
    assert perform(simulate, Script().read(*values))[1].answers == list(values.values())


@pytest.mark.parametrize(
    ("address", "value", "words"),
    [
        (PRCM + 0x4, 3, "divided the infrastructure clock"),
        (AUX_ON, 4, "started the sensor controller"),
        (0x400C6044, 1, "changed the RTC's increment"),
        (0x400C4000, 1, "never enters standby"),
        (RTC + 0x14, 0x300, "capture mode"),
        (0x400322B4, 0x15, "The flash keeps its contents"),
        (VIMS + 4, 2, "split mode"),
        (0xE000ED94, 1, "turned on the MPU"),
        (0xE000ED24, 1 << 15, "in SHCSR"),
        (0xE000EDFC, 1 << 17, "debug monitor"),
    ],
)
def test_a_setting_that_is_ignored_says_so(simulate, address, value, words):
    perform(simulate, Script().write(address, 0).write(address, value), warns=words)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (lambda: Script().write(AUX_ON, 1).write(OSC + 0x80, 4), "another source than the 32 kHz crystal"),
        (lambda: Script().read(RTC + 0xC), "without reading SEC first"),
        (lambda: Script().write(0xE0001000, 1).read(0xE0001004), "without setting DEMCR.TRCENA"),
        (lambda: power_down(with_alarm().write(0x40091008, 3)), "retention off for part of its RAM"),
    ],
)
def test_what_would_go_otherwise_on_the_chip_says_so(simulate, script, words):
    perform(simulate, script(), warns=words)


@pytest.mark.parametrize(("later_ms", "warns"), [(5, None), (15, "without reading SEC first")])
def test_the_fraction_is_not_latched_for_long(simulate, later_ms, warns):
    script = Script().read(RTC + 0x8).write(RTC + 0x18, later_ms * 65536 // 1000).write(RTC + 0x14, 1)
    perform(simulate, script.wait_for(RTC + 0x4, 1).read(RTC + 0xC), warns=warns)


def test_the_fraction_belongs_to_the_second_that_was_read(simulate):
    script = Script().write(RTC + 0xC, 0xFFFC0000).read(RTC + 0x8)
    for _ in range(50):
        script.rom(ROM_INT, 1)
    second, fraction, later = perform(simulate, script.read(RTC + 0xC, RTC + 0x8))[1].answers
    assert (second, fraction >> 20, later) == (0, 0xFFF, 1)


def test_the_rtcs_interrupt_comes_after_its_event_delay_and_ends_standby(simulate):
    script = with_alarm().write(RTC, 0x10601).rom(ROM_EVENT, 0, 0, 41).rom(ROM_EVENT, 1, 0).returned()
    _, result = perform(simulate, power_down(script))
    assert result.answers == [41]
    assert result.cpu_us()["standby"] == pytest.approx(10_000 + 32 * TICK_US, abs=50)


@pytest.mark.parametrize(("event", "warning"), [(20, None), (21, "AON_EVENT does not select")])
def test_a_single_pin_can_be_the_wake_up_event(simulate, event, warning):
    script = Script(inputs=[PinInput(5_000_000, 0, 20, True)]).write(IOC + 80, 0x20062000)
    perform(simulate, power_down(script.rom(ROM_INT, 4, 16).rom(ROM_EVENT, 0, 3, event)), warns=warning)


def test_the_timers_follow_their_divider_once_it_is_loaded(simulate):
    script = clocked(0x000).rom(ROM_TIMER, 0, TIMER, 0x21).write(TIMER + 0x28, 4800).write(PRCM + 0xCC, 3)
    for phase, load in (("setup", 0), ("cipher", 1)):
        script.write(PRCM + 0x28, load).write(TIMER + 0x24, 1).mark(phase).write(TIMER + 0xC, 1)
        script.wait_for(TIMER + 0x1C, 1).mark()
    _, result = perform(simulate, script)
    times = [result.cpu_us(phase)["active"] for phase in ("setup", "cipher")]
    assert times == pytest.approx([103, 803], abs=3)


@pytest.mark.parametrize(
    ("mode", "low", "high"),
    [(0, 0, 1), (1, 0, 1), (4, 0, 0), (5, 1, 1), (6, 0, 1), (7, 0, 1)],
    ids=["normal", "inverted", "drain", "inverted drain", "source", "inverted source"],
)
def test_a_pin_that_is_pulled_down_reads_back_by_its_mode(simulate, mode, low, high):
    script = Script().write(IOC + 24, 0x20002000 | mode << 24).write(GPIO + 0xD0, 15 << 12 | 1 << 6)
    script.read(GPIO + 0xC0).write(GPIO + 0x90, 1 << 6).read(GPIO + 0xC0)
    assert perform(simulate, script)[1].answers == [low << 6, high << 6]


def test_an_output_makes_edges_and_a_byte_clears_only_its_own_flags(simulate):
    pins = 1 << 6 | 1 << 20
    script = (
        Script().write(IOC + 24, 0x20026000).write(IOC + 80, 0x20026000).write(GPIO + 0xD0, 15 << 12 | pins)
    )
    script.write(GPIO + 0x90, pins).read(GPIO + 0xE0).write_byte(GPIO + 0xE0, 1 << 6).read(GPIO + 0xE0)
    assert perform(simulate, script)[1].answers == [pins, 1 << 20]


def test_aux_acknowledges_its_requests_and_a_semaphore_is_taken_once(simulate):
    semaphore = 0x400C8004
    script = Script().rom(ROM_AUX, 3, 2).read(0x400C600C, 0x400C604C, semaphore, semaphore)
    assert perform(simulate, script.write(semaphore, 1).read(semaphore))[1].answers == [1, 3, 1, 0, 1]


@pytest.mark.parametrize("adi", [0x40086200, 0x400CB000])
def test_analogue_trims_read_back_through_every_window(simulate, adi):
    script = Script().write(adi + 4, 0x44332211).write_byte(adi + 0x14, 0x80).write_byte(adi + 0x25, 0x02)
    script.write_byte(adi + 0x40 + 2 * 6 + 1, 0xC8).read(adi + 4).write(adi + 0x80 + 2 * 6, 0x0FF00120)
    assert perform(simulate, script.read(adi + 4))[1].answers == [0x44B32091, 0x41232091]


def test_the_rom_knows_the_system_exceptions_and_priorities(simulate):
    script = Script().rom(ROM_INT, 0, 3).rom(ROM_INT, 1).returned().read(0xE000ED0C)
    script.rom(ROM_INT, 2, 14, 0xA0).rom(ROM_INT, 3, 14).returned().rom(ROM_INT, 4, 5).read(0xE000ED24)
    script.rom(ROM_INT, 6, 16 + 8).rom(ROM_INT, 7, 16 + 8).returned()
    script.rom(ROM_INT, 6, 14).wait_for(0xE000ED04, 1 << 28).rom(ROM_INT, 8, 14)
    assert perform(simulate, script)[1].answers == [3, 0xFA050400, 0xA0, 1 << 17, 1]


def test_each_region_of_the_mpu_keeps_its_own_settings(simulate):
    number, base, size = 0xE000ED98, 0xE000ED9C, 0xE000EDA0
    script = Script().write(base, 0x20000013).write(size, 9).write(number, 1).read(size)
    assert perform(simulate, script.write(number, 3).read(base, size))[1].answers == [0, 0x20000003, 9]


def test_cached_code_is_slower_without_tag_prefetch(simulate):
    def cycles(control):
        script = Script().write(VIMS + 4, control).read(*[0] * 30)
        return perform(simulate, script)[1].node.run.cycles

    assert cycles(1) > cycles(5)


def test_a_watchdog_in_test_mode_only_flags_its_reset(simulate):
    script = guarded(Script().write(WATCHDOG + 0x418, 1)).until(5000).read(WATCHDOG + 0x41C)
    assert perform(simulate, script)[1].answers == [3]


def test_the_watchdog_can_raise_the_nmi(simulate):
    fault = attempt(simulate, Script().write(WATCHDOG, 3000).write(WATCHDOG + 8, 5).until(5000)).fault
    assert fault.time_ns / 1e3 == pytest.approx(2000 + AUX_US, abs=80)


@pytest.mark.parametrize(
    ("way", "printed"),
    [("SYSTEM", "6 0"), ("ROM", "6 0"), ("CORE", "7 0"), ("WATCHDOG", "7 1"), ("WATCHDOG_AS_PIN", "1 0")],
)
def test_the_cause_of_a_reset_is_on_record_after_it(simulate, way, printed):
    ways = ["SYSTEM", "ROM", "CORE", "WATCHDOG", "WATCHDOG_AS_PIN"]
    node = NodeSetup(1, image("cc2650", "reset.c"), (("way", bytes([ways.index(way)])),))
    trace = simulate(Job("cc2650", (node,), 10**9))
    assert (trace.fault, trace.nodes[0].serial[0].text) == (None, printed)


def test_every_peripheral_answers_at_its_unbuffered_address_too(simulate):
    registers = [
        GPIO + 0xD0,
        IOC + 12,
        RTC,
        VIMS + 4,
        WATCHDOG,
        0x40091008,
        0x40093000,
        0x400C6000,
        0x4003002C,
    ]
    answers = perform(simulate, Script().read(*registers, *(r + 0x20000000 for r in registers)))[1].answers
    assert answers[: len(registers)] == answers[len(registers) :]
    assert all(answers)
