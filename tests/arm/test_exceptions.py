"""Exceptions, sleep and faults, against the order that the ARMv7-M Architecture Reference Manual prescribes."""

import pytest

# The HAL owns the chip's vectors, so the cases move the table to RAM. A handler notes its entry in capitals.
HARNESS = r"""
#define PRIORITY(line) (*(volatile uint8_t *)(0xE000E400 + (line)))
#define ASM(text) __asm__ volatile(text ::: "r0", "memory")
enum { A = 100, B = 101, C = 159 };
static vector_t vectors[176] __attribute__((aligned(1024)));
static char notes[32], *volatile next;
static void (*volatile inside_a)(void);
static void note(char c) { *next++ = c; }
static void pend(int line) { REG(0xE000EF00) = line; }
static void a(void) { note('A'); if (inside_a) inside_a(); note('a'); }
static void b(void) { note('B'); }
static void c(void) { note('C'); }
static void tick(void) { note('T'); if (next - notes == 3) SYST_CSR = 0, SCB_SCR = 0; }
static void pend_b(void) { pend(B); }
static void note_stack(void) { uint32_t sp; __asm__("mov %0, sp" : "=r"(sp)); note('0' + sp % 8); }
static void start_ticks(void) { SYST_RVR = 999; SYST_CVR = 0; SYST_CSR = 7; }
static uint64_t process_stack[32];

static void run(void (*test)(void))
{
    uint32_t table = REG(0xE000ED08);
    vectors[16 + A] = a, vectors[16 + B] = b, vectors[16 + C] = c, vectors[15] = tick, vectors[11] = c;
    nvic_enable(A), nvic_enable(B), nvic_enable(C);
    PRIORITY(A) = 0x60, PRIORITY(B) = 0x40, PRIORITY(C) = 0x60, inside_a = 0, next = notes;
    REG(0xE000ED08) = (uint32_t)vectors, REG(0xE000ED0C) = 0x05FA0000;
    test();
    REG(0xE000ED08) = table;
    note('\n'), note(0), print(notes);
}
"""

ORDERS = {
    "a more urgent line preempts": ("inside_a = pend_b; pend(A);", "ABa"),
    "an equal one waits": ("PRIORITY(B) = 0x60; inside_a = pend_b; pend(A);", "AaB"),
    "only three bits count": ("PRIORITY(A) = 0x5F; inside_a = pend_b; pend(A);", "AaB"),
    "a subpriority does not preempt": ("REG(0xE000ED0C) = 0x05FA0500; inside_a = pend_b; pend(A);", "AaB"),
    "priority, then number": ("irq_disable(); pend(C); pend(A); pend(B); note('-'); irq_enable();", "-BAaC"),
    "BASEPRI masks its own level": (
        'ASM("movs r0, #0x60; msr basepri, r0"); pend(A); pend(B); note(\'-\'); ASM("movs r0, #0; msr basepri, r0");',
        "B-Aa",
    ),
    "FAULTMASK masks all": ('PRIORITY(B) = 0; ASM("cpsid f"); pend(B); note(\'-\'); ASM("cpsie f");', "-B"),
    "a disabled line stays pending": ("nvic_disable(B); pend(B); note('-'); nvic_enable(B);", "-B"),
    "unless it is cleared": (
        "nvic_disable(B); pend(B); nvic_clear_pending(B); nvic_enable(B); note('-');",
        "-",
    ),
    "the frame is aligned": (
        "inside_a = note_stack; __asm__ volatile("
        '"push {r0}; str %0, [%1]; isb; pop {r0}" :: "r"(A), "r"(0xE000EF00) : "memory");',
        "A0a",
    ),
    "a thread on the process stack gets its frame there": (
        '__asm__ volatile("msr psp, %0; movs r0, #2; msr control, r0; isb; movs r0, #77; svc #0; movs r0, #0;"'
        '"msr control, r0; isb" :: "r"(process_stack + 32) : "r0", "memory"); note(process_stack[28]);',
        "CM",
    ),
    "an IT block survives": (
        'int x = 0; __asm__ volatile("cmp r0, r0; itete eq; streq %1, [%2]; addne %0, #1; addeq %0, #2; addne %0, #4"'
        ': "+r"(x) : "r"(B), "r"(0xE000EF00) : "cc", "memory"); note(\'0\' + x);',
        "B2",
    ),
    "an exception clears the monitor": (
        "static int x; __builtin_arm_ldrex(&x); pend(B); note('0' + __builtin_arm_strex(1, &x));",
        "B1",
    ),
    "WFI wakes behind PRIMASK": (
        "irq_disable(); start_ticks(); wait_for_interrupt(false); SYST_CSR = 0; note('-'); irq_enable();",
        "-T",
    ),
    "WFE takes a waiting event, then sleeps": (
        "start_ticks(); ASM(\"sev; wfe\"); note('-'); ASM(\"wfe\"); SYST_CSR = 0; note('-');",
        "-T-",
    ),
    "sleep on exit keeps the thread asleep": ("start_ticks(); SCB_SCR = 2; ASM(\"wfi\"); note('-');", "TTT-"),
    "a bit-band alias reaches one bit": (
        "static volatile uint8_t x = 'a'; uint32_t alias = 0x22000000 + ((uint32_t)&x - 0x20000000) * 32;"
        "note('0' + REG(alias + 4 * 5)); REG(alias + 4 * 5) = 0; note(x);",
        "1A",
    ),
    "code in RAM may change": (
        "static volatile uint16_t code[] = {0x2078, 0x4770}; char (*f)(void) = (void *)((uint32_t)code + 1);"
        "note(f()); code[0]++; note(f());",
        "xy",
    ),
}


@pytest.fixture(scope="module")
def orders(run_c):
    cases = "".join(
        f"static void case{i}(void) {{ {body} }}\n" for i, (body, _) in enumerate(ORDERS.values())
    )
    calls = "".join(f"run(case{i});" for i in range(len(ORDERS)))
    trace = run_c(f"{HARNESS}{cases} int main(void) {{ hal_init(); {calls} finish(); }}")
    assert (trace.fault, trace.warnings) == (None, ())
    return dict(zip(ORDERS, (line.text for line in trace.nodes[0].serial), strict=False))


@pytest.mark.parametrize("case", ORDERS)
def test_order(orders, case):
    assert orders[case] == ORDERS[case][1]


def test_systick_counts_its_period(run_c):
    trace = run_c("""
        static volatile uint32_t ticks, first, last;
        void systick_handler(void) { last = REG(0xE0001004); if (!ticks++) first = last; }
        int main(void)
        {
            hal_init();
            REG(0xE000EDFC) = 1 << 24, REG(0xE0001000) = 1, SYST_RVR = 999, SYST_CSR = 7;
            while (ticks < 101) {}
            SYST_CSR = 0;
            print_number(last - first), print("\\n"), finish();
        }""")
    # The interrupted instruction may delay an entry by a few cycles.
    assert int(trace.nodes[0].serial[0].text) == pytest.approx(100 * 1000, abs=3)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("__builtin_trap();", "hit a trap"),
        ('__asm__(".inst.w 0xEE300A00");', "ran the undefined instruction 0xEE300A00"),
        ("REG(0x30000000) = 1;", "wrote address 0x30000000, where there is no memory"),
        ("REG(0x20008000);", "read address 0x20008000, where there is no memory"),
        ("REG(core_vectors) = 1;", "wrote address 0x200000, which is in flash"),
        ("((void (*volatile)(void))0x30000001)();", "jumped to address 0x30000000, where there is no code"),
        ("void (*volatile f)(void) = 0; f();", "called or returned to a null pointer"),
        ('__asm__("ldrd r0, r1, [%0]" :: "r"(0x20004002) : "r0", "r1");', "unaligned address 0x20004002"),
        ('__asm__("1: push {r0-r7}; b 1b");', "ran out of stack"),
        ('REG(0xE000ED14) |= 16; __asm__("udiv r0, r0, %0" :: "r"(0) : "r0");', "divided by zero"),
        ("nvic_enable(7); REG(0xE000EF00) = 7;", "has no handler for interrupt 7"),
        ("for (;;) REG(0xE000ED0C) = 0x05FA0004;", "is in a reset loop (the firmware asked for a reset)"),
    ],
)
def test_a_fault_ends_the_run_with_its_reason(run_c, body, reason):
    assert reason in run_c(f"int main(void) {{ hal_init(); {body} finish(); }}").fault.text


def test_the_run_time_helpers_divide_as_c_does(run_c):
    values = [1, -1, 7, -7, 2**32 - 1, 2**32, -(2**40) - 3, 0x123456789ABCDEF, 2**63 - 1]
    trace = run_c(f"""
        static const volatile int64_t values[] = {{{", ".join(f"{value}LL" for value in values)}}};
        int main(void)
        {{
            hal_init();
            for (int i = 0; i < {len(values) ** 2}; i++) {{
                int64_t a = values[i / {len(values)}], b = values[i % {len(values)}];
                int64_t results[] = {{a / b, a % b, (uint64_t)a / b, (uint64_t)a % b}};
                print_hex((uint8_t *)results, sizeof results), print("\\n");
            }}
            finish();
        }}""")
    expected = []
    for a in values:
        for b in values:
            quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
            results = (quotient, a - quotient * b, *divmod(a % 2**64, b % 2**64))
            expected.append(b"".join((result % 2**64).to_bytes(8, "little") for result in results).hex())
    assert [line.text for line in trace.nodes[0].serial[:-1]] == expected


@pytest.mark.parametrize("flags", [0, 0xF0000000])
def test_a_host_function_in_rom_runs_whatever_the_flags(run_c, flags):
    trace = run_c(f"""
        int main(void)
        {{
            register uint32_t size __asm__("r0");
            hal_init();
            __asm__ volatile("msr apsr_nzcvq, %1; blx %2" : "=r"(size) : "r"({flags}), "r"(REG(0x4C)) : "lr", "cc");
            print_number(size), print("\\n"), finish();
        }}""")
    assert trace.nodes[0].serial[0].text == str(512 * 1024)  # the CC2538's GetFlashSize()
