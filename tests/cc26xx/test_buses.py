"""The SSIs and the I2C master, on buses with no device."""

import pytest
from cc26xx.script import clocked, perform

SSI, SSI1, I2C, PRCM, RTC, NVIC_PENDING = (
    0x40000000,
    0x40008000,
    0x40002000,
    0x40082000,
    0x40092000,
    0xE000E200,
)
CONTROL, DATA, STATUS, MASK, RAW, DMA = 0x4, 0x8, 0xC, 0x14, 0x18, 0x24
LOOPBACK, ENABLED = 1, 2
ROM_I2C, ROM_PRCM, ROM_SSI = 11, 14, 17


def spi(control, *, base=SSI, bits=8, slave=False):
    """At 40 kbit/s, so a byte takes 200 us."""
    script = clocked(0x100 + (base == SSI1)).rom(ROM_SSI, 0, base, 48_000_000, 0, slave, 40_000, bits)
    return script.write(base + CONTROL, control) if control else script


@pytest.mark.parametrize(("base", "name"), [(SSI, "SSI0"), (SSI1, "SSI1")])
def test_spi_takes_its_bit_times_and_says_that_it_reads_zero(simulate, base, name):
    script = spi(ENABLED, base=base)
    word = script.place(b"\xff" * 4)
    script.mark("setup").rom(ROM_SSI, 1, base, 0x90).rom(ROM_SSI, 3, base, word).mark()
    script.rom(ROM_SSI, 4, base, word).returned().read(word)
    _, result = perform(simulate, script, warns=f"{name}, where no device that is modelled is selected")
    assert (result.answers, result.cpu_us()["active"]) == ([0, 0], pytest.approx(204, abs=4))


def test_words_wait_until_the_ssi_is_enabled_and_come_back_in_loopback(simulate):
    script = spi(LOOPBACK, bits=12).write(SSI + DATA, 0xFABC).write_byte(SSI + DATA, 0x5A).until(1000)
    script.read(SSI + STATUS).write(SSI + CONTROL, LOOPBACK | ENABLED).until(1700).write_byte(SSI + DATA, 1)
    assert perform(simulate, script.read(SSI + DATA, SSI + DATA))[1].answers == [0x12, 0xABC, 0x5A]


def test_the_fifos_hold_eight_words_and_interrupt(simulate):
    script = spi(LOOPBACK | ENABLED).write(SSI + MASK, 4)
    for word in range(12):
        script.write(SSI + DATA, word)
    script.read(SSI + STATUS, SSI + RAW, NVIC_PENDING).until(2000).read(SSI + STATUS, SSI + RAW, NVIC_PENDING)
    answers = perform(simulate, script.until(3000).read(SSI + RAW, *[SSI + DATA] * 8, SSI + STATUS))[
        1
    ].answers
    assert answers == [0x10, 0, 0, 0x0F, 0xD, 1 << 7, 0xF, *range(8), 3]


def test_a_word_stands_still_while_its_clock_is_off_in_sleep(simulate):
    script = spi(LOOPBACK | ENABLED).write(RTC + 0x18, 200).write(RTC + 0x14, 1).write(SSI + DATA, 1)
    script.sleep(deep=False).mark("setup").wait_for(SSI + STATUS, 4).mark()
    assert perform(simulate, script)[1].cpu_us()["active"] == pytest.approx(200, abs=5)


def test_the_buses_forget_their_settings_without_power(simulate):
    script = spi(ENABLED).rom(ROM_PRCM, 7, 0x300).write(PRCM + 0x28, 1).write(I2C + 0x80C, 5)
    script.rom(ROM_PRCM, 6, 2).rom(ROM_PRCM, 5, 2).wait_for(PRCM + 0x140, 2).read(SSI + CONTROL, I2C + 0x80C)
    assert perform(simulate, script)[1].answers == [0, 1]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (lambda: spi(0, slave=True).wait_for(SSI + CONTROL, 4).write(SSI + CONTROL, 6), "made SSI0 a slave"),
        (lambda: spi(ENABLED).write(SSI + DMA, 3), "no data moves"),
        (lambda: clocked(0x300).write(I2C + 0x820, 0x20), "I2C slave"),
    ],
)
def test_a_mode_that_is_not_modelled_says_so(simulate, script, words):
    perform(simulate, script(), warns=words)


def test_nobody_answers_on_i2c_and_the_bus_is_held_until_the_stop(simulate):
    script = (
        clocked(0x300).rom(ROM_I2C, 0, I2C, 48_000_000, 0).write(I2C + 0x810, 1).write(I2C + 0x800, 0x44 << 1)
    )
    script.mark("setup").write(I2C + 0x804, 3).wait_for(I2C + 0x818, 1).mark().rom(ROM_I2C, 1, I2C).returned()
    script.read(I2C + 0x804, NVIC_PENDING).write(I2C + 0x804, 4).wait_for(I2C + 0x804, 0x20)
    _, result = perform(simulate, script, warns="no answer from I2C address 0x44")
    assert (result.answers, result.cpu_us()["active"]) == ([4, 0x46, 1 << 1], pytest.approx(103, abs=3))


def test_i2c_does_nothing_until_its_master_is_enabled(simulate):
    assert perform(simulate, clocked(0x300).write(I2C + 0x804, 7).read(I2C + 0x804))[1].answers == [0x20]
