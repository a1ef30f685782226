/* One operation between markers: the user's BENCH_FUNCTION, or else sealing a message, or with
 * BENCH_OPENS opening one. After the run it prints Powertrace's lines, and
 *
 *     OUTPUT HEX
 *     STACK USED PAINTED
 *     PAST CHANGED SPARE    (only for a function: the bytes of bench_buffer after its data)
 */
#include "lib/mark.h"
#include "lib/powertrace.h"
#include "lib/print.h"

#define PAINT 0xA5
#define NODE 1

/* The host writes these; see src/motewatt/preparing/apps/bench/. */
LOADED struct {
    uint8_t nonce[16];
    uint16_t data_bytes;
    uint16_t associated_bytes;
    uint16_t data_offset; /* in bench_buffer, which starts with the associated data */
    uint16_t paint_bytes; /* how much of the stack to watch, at most */
} bench_settings;
LOADED uint8_t bench_buffer[BENCH_BUFFER_BYTES];

#ifdef BENCH_FUNCTION
/* By its symbol, so that its name cannot clash with one in this file. */
void benched(uint8_t *data, size_t size) __asm__(BENCH_FUNCTION);

static inline __attribute__((always_inline)) size_t run(uint8_t *data, size_t bytes)
{
    powertrace_start();
    mark(MARK_RUN | MARK_CIPHER);
    benched(data, bytes);
    mark(MARK_NONE);
    powertrace_stop();
    return bytes;
}

static __attribute__((noinline)) void print_overrun(size_t bytes)
{
    size_t changed = 0;
    for (size_t i = bytes; i < sizeof bench_buffer; i++) {
        changed += bench_buffer[i] != PAINT;
    }
    print("PAST ");
    print_number(changed);
    print(" ");
    print_number(sizeof bench_buffer - bytes);
    print("\n");
}
#else
#include "modes/message.h"

static inline __attribute__((always_inline)) size_t run(uint8_t *data, size_t bytes)
{
    struct message message = {data, bytes, bench_settings.nonce, bench_buffer, bench_settings.associated_bytes};
    mark(MARK_SETUP);
    message_setup();
    mark(MARK_NONE);

    powertrace_start();
    mark(MARK_RUN | MARK_CIPHER);
    bool accepted = BENCH_OPENS ? message_open(&message) : (message_seal(&message), true);
    mark(MARK_NONE);
    powertrace_stop();
    if (!accepted) {
        fail("the message's tag or padding was rejected");
    }
    return message.bytes;
}
#endif

/* Everything that is measured is called from this frame, so the stack below it is theirs. */
int main(void)
{
    hal_init();
    uint8_t *top = __builtin_stack_address();
    size_t painted = (uintptr_t)top - (uintptr_t)hal_stack_bottom;
    if (painted > bench_settings.paint_bytes) {
        painted = bench_settings.paint_bytes;
    }
    volatile uint8_t *lowest = top - painted;
    for (size_t i = 0; i < painted; i++) {
        lowest[i] = PAINT;
    }

    uint8_t *data = bench_buffer + bench_settings.data_offset;
    size_t bytes = run(data, bench_settings.data_bytes);

    while (lowest < top && *lowest == PAINT) {
        lowest++;
    }
    powertrace_print(NODE);
    print("OUTPUT ");
    print_hex(data, bytes);
    print("\nSTACK ");
    print_number((size_t)(top - lowest));
    print(" ");
    print_number(painted);
    print("\n");
#ifdef BENCH_FUNCTION
    print_overrun(bytes);
#endif
    finish();
}
