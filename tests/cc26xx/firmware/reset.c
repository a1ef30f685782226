/* Resets the chip in the way that the host chose, and then prints the cause and the watchdog's flag. */
#include "hal/cc26xx/cc26xx.h"
#include "lib/mark.h"
#include "lib/print.h"

#define RESETCTL REG(0x40090004)
#define WARMRESET REG(0x40082110)

enum { SYSTEM, ROM_CALL, CORE, WATCHDOG, WATCHDOG_AS_PIN };

LOADED uint8_t way;

static void reset(void)
{
    if (way == SYSTEM) {
        RESETCTL |= 1u << 31;
    } else if (way == ROM_CALL) {
        ((void (*)(void))REG(0x10000048 + 4 * 6))();
    } else if (way == CORE) {
        REG(0xE000ED0C) = 0x05FA0004;
    } else {
        WARMRESET = way == WATCHDOG_AS_PIN ? 4 : 0;
        REG(0x40080000) = 100;
        REG(0x40080008) = 3;
    }
    for (;;) {
    }
}

int main(void)
{
    uint32_t source = RESETCTL >> 1 & 7;
    if (source == 0) {
        reset();
    }
    hal_init();
    print_number(source), print(" "), print_number(WARMRESET & 1), print("\n");
    finish();
}
