"""The stack's depth, and the three faults that must name their function, on every architecture."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, NodeSetup

BOARDS = ["cc2538", "z1", "uno"]
BENCHED = r"""
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include "hal/hal.h"
#include "lib/energest.h"
#define APART __attribute__((noinline))
#define KEEP(array) __asm__ volatile("" :: "r"(array))
static volatile uint8_t own[40];
volatile uint8_t initialised[4] = {1};
static size_t free_bytes(void) { return hal_stack_top - hal_stack_bottom; }
APART static int down(int n) { char frame[40] = {n}; KEEP(frame); return n ? down(n - 1) + frame[0] : 0; }
APART static void leap(size_t n) { volatile uint8_t frame[n]; frame[n - 1] = 1; }

void fine(uint8_t *data, size_t size) { memset(data, 1, size); own[39] = initialised[3] = down(3); }
void recurses(uint8_t *data) { *data = down(2000); }
void leaps(uint8_t *data) { leap(free_bytes() + 10); }
void before(volatile uint8_t *data) { data[-1] = data[-1]; }
void after(volatile uint8_t *data, size_t size) { data[size] = 0; }
void straddles(uint8_t *data, size_t size) { *(volatile uint16_t *)(data + size - 1) = 0; }
void by_library(uint8_t *data, size_t size) { memset(data, 0, size + 5); }
void far(volatile uint8_t *data) { hal_stack_bottom[20] = 0; }
void callers_frame(uint8_t *data) { hal_stack_top[-1] = hal_stack_top[-1] + 1; }
void null(uint8_t *data) { volatile uint8_t *volatile nowhere = 0; nowhere[1] = 0; }
void hot(volatile uint8_t *d, size_t n) { for (uint32_t i = 0; i < 300000; i++) d[i == 290000 ? n : 0] = i; }
"""
FAULTS = {
    "recurses": "in down(), node 1 overflowed its stack",
    "leaps": "in leap(), node 1 overflowed its stack",
    "before": "wrote before the start of its data, at data[-1]",
    "after": "wrote past the end of its data, at data[15]",
    "straddles": "at data[15]",
    "by_library": "wrote past the end of its data",
    "far": "wrote outside its data and its own variables",
    "callers_frame": "wrote outside its data and its own variables",
    "null": "wrote outside its data and its own variables, at 0x",
    "hot": "wrote past the end of its data",
}


@pytest.mark.parametrize("board", BOARDS)
def test_a_benched_function_that_leaves_its_memory_fails_and_is_named(run, tmp_path, board):
    (source := tmp_path / "f.c").write_text(BENCHED)
    keys = {"app": "bench", "board": board, "source": str(source), "payload": 15}
    rows = run(**keys, function=["fine", *FAULTS]).table.set_index("function")
    assert rows["status"]["fine"] == "ok", rows["reason"]["fine"]
    for function, said in FAULTS.items():
        assert rows["status"][function] == "failed", function
        assert said in rows["reason"][function]
        assert f"{function}()" in rows["reason"][function]


@pytest.mark.parametrize("board", BOARDS)
def test_the_depth_is_the_stack_pointers_whatever_is_written(run, tmp_path, board):
    (source := tmp_path / "f.c").write_text('void f(char *d) { char a[N]; __asm__ volatile("" :: "r"(a)); }')

    def depth(size):
        keys = {"source": str(source), "function": "f", "cflags": f"-DN={size}"}
        return run(app="bench", board=board, **keys).table["stack_bytes"][0]

    least = depth(80)
    assert 80 <= least <= 96

    @settings(max_examples=4)
    @given(st.integers(10, 180))
    def check(eights):
        assert depth(8 * eights) - least == 8 * eights - 80

    check()


@pytest.mark.parametrize("board", BOARDS)
def test_the_depth_is_never_less_than_what_the_firmware_finds_changed(run, board):
    results = run(app="bench", board=board, cipher=["aes-tiny", "xtea"])
    for row in results.table.itertuples():
        (line,) = (line.text for line in results.trace(row.point).nodes[0].serial if "STACK" in line.text)
        assert 0 <= row.stack_bytes - int(line.split()[1]) <= 16


def test_a_users_cipher_may_write_its_block_but_nothing_else(run, tmp_path):
    (source := tmp_path / "toy.c").write_text(
        "/* motewatt cipher\n * block_bytes: 16\n * rounds: {128: 1}\n */\n"
        '#include "ciphers/cipher.h"\n#include "hal/hal.h"\n'
        "void cipher_set_key(const uint8_t *key) { if (WILD) hal_stack_bottom[20] = 0; }\n"
        "void cipher_encrypt(uint8_t *block, uint8_t first, uint8_t end) { block[15] ^= 1; }\n"
    )
    rows = run(app="bench", board="z1", source=str(source), mode="ctr", cflags=["-DWILD=0", "-DWILD=1"]).table
    assert rows["status"].tolist() == ["ok", "failed"]
    assert "in cipher_set_key(), node 1 wrote outside" in rows["reason"][1]


FIRMWARE = r"""
#include <stddef.h>
#include "hal/hal.h"
#define APART __attribute__((noinline))
#define KEEP(array) __asm__ volatile("" :: "r"(array))
volatile uint8_t neighbour[64];
APART int down(int n) { volatile char frame[40]; KEEP(frame); frame[0] = n; return n ? down(n - 1) + frame[0] : 0; }
APART void leap(size_t n) { volatile uint8_t frame[n]; frame[n - 1] = 1; }
APART void jump(void) { extern void ENTRY(void); void (*volatile entry)(void) = ENTRY; entry(); neighbour[1] = 1; }
int main(void) { hal_init(); neighbour[0] = 1; BODY; hal_halt(); }
"""
ENTRIES = {"cc2538": "reset_handler", "z1": "reset_handler", "uno": "hal_vectors"}
SWITCHES = {
    "cc2538": '__asm__ volatile("mov sp, %0" :: "r"(top))',
    "z1": '__asm__ volatile("mov %0, r1" :: "r"(top))',
    "uno": '__asm__ volatile("out 0x3d, %A0\\n out 0x3e, %B0" :: "r"(top - 1))',
}


def image_of(folder, board, body):
    (source := folder / "main.c").write_text(FIRMWARE.replace("BODY", body).replace("ENTRY", ENTRIES[board]))
    return build(load_board(board), [Unit(source)]).image


@pytest.mark.parametrize("profile", [True, False])
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("down(5000)", "in down(), node 1 overflowed its stack"),
        ("leap(hal_stack_top - hal_stack_bottom + 20)", "in leap(), node 1 overflowed its stack"),
        ("jump()", "in jump(), node 1 is in a reset loop (it jumped to the start of its program"),
    ],
)
def test_a_users_image_fails_too(run, tmp_path, board, profile, body, said):
    (elf := tmp_path / "main.elf").write_bytes(image_of(tmp_path, board, body).elf)
    (row,) = run(board=board, firmware=str(elf), duration="5 s", profile=profile).table.itertuples()
    assert row.status == "failed"
    assert said in row.reason


@pytest.mark.parametrize("board", BOARDS)
def test_a_stack_may_be_the_very_last_variable(simulate, tmp_path, board):
    last = 'static uint64_t stack[48] __attribute__((section(".noinit")))'
    image = image_of(
        tmp_path, board, f"{last}; uint8_t *top = (uint8_t *)(stack + 48); {SWITCHES[board]}; down(3)"
    )
    assert image.variable_at(image.data_ranges[-1].start) == "main.stack"
    assert simulate(Job(board, (NodeSetup(1, image, stacks="any"),), 10**9, measure_from_ns=0)).fault is None


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(("spare", "overflows"), [(400, False), (100, True)])
def test_a_stack_may_not_grow_into_the_heap(simulate, tmp_path, board, spare, overflows):
    body = f'static void *volatile end __asm__("heap_end"); down(8); end = hal_stack_top - {spare}; down(3)'
    job = Job(board, (NodeSetup(1, image_of(tmp_path, board, body), stacks="any"),), 10**9, measure_from_ns=0)
    fault = simulate(job).fault
    assert bool(fault) == overflows
    assert not fault or fault.text.endswith("into its heap")


def test_a_variable_length_array_on_an_avr_is_blamed_on_the_compiler(run, tmp_path):
    (source := tmp_path / "f.c").write_text("void f(char *d, unsigned n) { volatile char a[n]; a[0] = *d; }")
    reasons = run(app="bench", board=["uno", "z1"], source=str(source), function="f").table["reason"]
    assert "clang gets variable-length arrays" in reasons[0] and reasons.isna()[1]


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(("depth", "overflows"), [(3, False), (12, True)])
def test_a_thread_may_have_its_stack_in_a_variable_but_not_leave_it(
    simulate, tmp_path, board, depth, overflows
):
    body = (
        f"static uint64_t stack[48]; uint8_t *top = (uint8_t *)(stack + 48); {SWITCHES[board]}; down({depth})"
    )
    image = image_of(tmp_path, board, body)
    job = Job(board, (NodeSetup(1, image, stacks="any"),), 10**9, measure_from_ns=0)
    fault = simulate(job).fault
    assert bool(fault) == overflows
    if fault:
        assert "in down(), node 1 overflowed" in job.describe(fault)
        assert job.describe(fault).endswith("which is in the variable `neighbour`.")
