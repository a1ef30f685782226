/* Runs the host's list of register accesses with interrupts masked, so that a test can use the chip as other
 * people's firmware does. Then it prints what it read, and the memory that it shares with the DMA engines. */
#include "hal/cc2538/cc2538.h"
#include "lib/mark.h"
#include "lib/print.h"

enum { END, WRITE, READ, AWAIT, SPIN, SLEEP, MARK, FEED };

LOADED struct {
    uint32_t operation, a, b, c;
} steps[200];
LOADED uint8_t shared[512] __attribute__((aligned(1024)));

static uint32_t answers[64];

int main(void)
{
    uint32_t *answer = answers;
    hal_init();
    irq_disable();
    mark(MARK_RUN);
    for (__typeof__(&steps[0]) step = steps; step->operation != END; step++) {
        switch (step->operation) {
        case WRITE:
            REG(step->a) = step->b;
            break;
        case READ:
            *answer++ = REG(step->a);
            break;
        case AWAIT:
            while ((REG(step->a) & step->b) != step->c) {
            }
            break;
        case SPIN:
            while (!hal_reached(hal_now(), step->a)) {
            }
            break;
        case SLEEP:
            wait_for_interrupt(step->a);
            break;
        case MARK:
            mark(MARK_RUN | step->a);
            break;
        case FEED:
            for (uint32_t i = 0; i < step->c; i++) {
                REG(step->a) = ((const uint8_t *)step->b)[i];
            }
            break;
        }
    }
    mark(MARK_NONE);
    for (unsigned word = 0; word < 5; word++) {
        REG(0xE000E180 + 4 * word) = ~0u;
    }
    hal_init();
    print_hex((const uint8_t *)answers, 4 * (answer - answers));
    print("\n");
    print_hex(shared, sizeof shared);
    print("\n");
    finish();
}
