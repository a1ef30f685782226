"""The compiler's helpers, the peripherals and the faults, against sums done by hand."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from motewatt.values.job import PinInput, SerialInput

MS = 1_000_000


def printed(trace):
    assert trace.fault is None
    return [line.text for line in trace.nodes[0].serial][:-1]


def operators(a, b, size, signed):
    a, b = (int.from_bytes(n.to_bytes(8, "little")[:size], "little", signed=signed) for n in (a, b))
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    shift = b & (8 * size - 1)
    results = (a * b, quotient, a - quotient * b, a << shift, a >> shift)
    return "".join((n % 256**size).to_bytes(size, "little").hex() + " " for n in results)


operand = st.integers(0, 2**64 - 1) | st.binary(min_size=8, max_size=8).map(
    lambda raw: int.from_bytes(raw, "little")
)
divisor = operand.map(lambda n: n if n & 0xFF not in (0, 0xFF) else n ^ 3)


@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(operand, divisor), min_size=24, max_size=24))
def test_arithmetic_helpers(compile_for, run_alone, pairs):
    loaded = b"".join(n.to_bytes(8, "little") for pair in pairs for n in pair)
    trace = run_alone("uno", compile_for("uno", "arithmetic.c"), memory=(("pairs", loaded),))
    types = [(size, signed) for size in (1, 2, 4, 8) for signed in (False, True)]
    assert printed(trace) == [operators(*pair, *kind) for pair in pairs for kind in types]


@pytest.mark.parametrize(
    ("set_up", "vector", "period_cycles"),
    [
        ("REG8(0x6E) = 1; REG8(0x44) = 3; REG8(0x45) = 3;", 16, 64 * 256),  # fast PWM, as Arduino's millis()
        ("REG8(0x6E) = 2; REG8(0x47) = 99; REG8(0x44) = 2; REG8(0x45) = 2;", 14, 8 * 100),  # CTC
        ("REG8(0x70) = 1; REG8(0xB0) = 1; REG8(0xB1) = 3;", 9, 32 * 510),  # phase-correct PWM
        ("REG8(0x60) = 0x18; REG8(0x60) = 0x41;", 6, 32 * 16_000),  # the watchdog, 32 ms
    ],
)
def test_interrupt_periods(compile_for, run_alone, set_up, vector, period_cycles):
    text = f"""
        static volatile bool fired;
        INTERRUPT(__vector_{vector}) {{ fired = true; }}
        int main(void) {{
            hal_init();
            {set_up}
            for (int i = -1; i <= 20; i++) {{
                avr_idle_until(&fired);
                fired = false;
                hal_mark((unsigned)i < 20);
            }}
            finish();
        }}"""
    trace = run_alone("uno", compile_for("uno", text=text))
    assert trace.nodes[0].run.duration_ns * 16 / 1000 == pytest.approx(20 * period_cycles, abs=8)
    assert trace.warnings == ()


def test_power_down_stops_the_timer_and_a_pin_ends_it(compile_for, run_alone):
    text = """
        INTERRUPT(__vector_5) { hal_mark(0); }
        int main(void) {
            hal_init();
            REG8(0x6D) = 0x10; REG8(0x68) = 4; /* a change on PD4 */
            SMCR = SLEEP_POWER_DOWN;
            hal_mark(1);
            __asm__ volatile("sleep");
            print_number(hal_now()); print("\\n");
            finish();
        }"""
    trace = run_alone("uno", compile_for("uno", text=text), inputs=(PinInput(3000 * MS, 3, 4, True),))
    node = trace.nodes[0]
    times = {state.cpu: ns for state, ns in node.times(node.run)}
    assert times["power-down"] == pytest.approx(3000 * MS, abs=MS / 10)
    assert times["waking"] == pytest.approx(16384 / 16e6 * 1e9, abs=1)
    assert int(printed(trace)[0]) <= 1


def test_uart_receives_and_sends_at_its_baud_rate(compile_for, run_alone):
    text = """
        int main(void) {
            hal_init();
            UBRR0L = 95; UCSR0B = RXEN | TXEN; /* 9,600 baud */
            while (!(UCSR0A & RXC)) {}
            char c = UDR0;
            hal_mark(1);
            for (int i = 0; i < 23; i++) hal_putc(c);
            hal_putc('\\n');
            hal_flush();
            hal_mark(0);
            finish();
        }"""
    trace = run_alone("mica2", compile_for("mica2", text=text), inputs=(SerialInput(5 * MS, b"x"),))
    assert printed(trace) == ["x" * 23]
    assert trace.nodes[0].run.duration_ns == pytest.approx(24 * 10 / 9600 * 1e9, rel=1e-3)


@pytest.mark.parametrize(
    ("body", "function", "reason"),
    [
        ("volatile char pad[40]; pad[0] = 1; subject(); pad[1] = 1;", "subject", "overflowed its stack"),
        ("REG8(0x900) = 1;", "subject", "wrote data address 0x900, past the end of RAM"),
        ('__asm__ volatile(".word 0x95D8");', "subject", "0x95D8, which is not an instruction"),
        ('__asm__ volatile("jmp 0x7000");', "subject", "erased flash at 0x7000"),
        ("UCSR0B |= UDRE;", "unexpected_interrupt", "not an instruction"),
        ("REG8(0x60) = 8; for (;;) {}", "subject", "reset loop (watchdog)"),
    ],
)
def test_faults(compile_for, run_alone, body, function, reason):
    text = f"""
        __attribute__((noinline)) void subject(void) {{ {body} }}
        int main(void) {{ hal_init(); subject(); finish(); }}"""
    image = compile_for("uno", text=text)
    fault = run_alone("uno", image, stacks="one").fault
    assert reason in fault.text
    assert image.function_at(fault.pc) == function
