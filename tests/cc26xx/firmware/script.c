/* Runs the host's list of register accesses and ROM calls with interrupts masked, so that a test can use the
 * chip as other people's firmware does. Then it prints what it read, and the memory that it shares with the radio. */
#include "hal/cc26xx/cc26xx.h"
#include "lib/mark.h"
#include "lib/print.h"

enum { END, WRITE, READ, AWAIT, CALL, SPIN, SLEEP, MARK, WRITE_BYTE };

LOADED struct {
    uint32_t operation, a[8];
} steps[80];
LOADED uint8_t shared[768];

typedef uint32_t rom_function(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);

static uint32_t answers[40];

static uint32_t call(const uint32_t *a)
{
    uint32_t table = a[0] ? REG(0x10000180 + 4 * a[0]) : 0x10000048;
    return ((rom_function *)REG(table + 4 * a[1]))(a[2], a[3], a[4], a[5], a[6], a[7]);
}

int main(void)
{
    uint32_t *answer = answers, returned = 0;
    hal_init();
    irq_disable();
    mark(MARK_RUN);
    for (unsigned i = 0; steps[i].operation != END; i++) {
        const uint32_t *a = steps[i].a;
        switch (steps[i].operation) {
        case WRITE:
            REG(a[0]) = a[1];
            break;
        case WRITE_BYTE:
            *(volatile uint8_t *)a[0] = (uint8_t)a[1];
            break;
        case READ:
            *answer++ = a[0] ? REG(a[0]) : returned;
            break;
        case AWAIT:
            while (!(REG(a[0]) & a[1])) {
            }
            break;
        case CALL:
            returned = call(a);
            break;
        case SPIN:
            while (!hal_reached(hal_now(), a[0])) {
            }
            break;
        case SLEEP:
            wait_for_interrupt(a[0]);
            break;
        case MARK:
            mark(MARK_RUN | a[0]);
            break;
        }
    }
    REG(0xE000E180) = REG(0xE000E184) = ~0u;
    hal_init();
    hal_flush();
    mark(MARK_NONE);
    print_hex((const uint8_t *)answers, 4 * (answer - answers));
    print("\n");
    print_hex(shared, sizeof shared);
    print("\n");
    finish();
}
