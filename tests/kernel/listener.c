/* Sends, and polls its radio and its timer, in an order that follows from `seed`. It prints a sum of all that it
 * saw and when, so a change on the air that it sees a pass too late or too early shows. */
#include "hal/radio.h"
#include "lib/print.h"
#include "lib/storage.h"

#define TICKS(us) ((ticks_t)((unsigned long long)(us) * HAL_TICK_HZ / 1000000))
#define CALLED __attribute__((noinline))

LOADED uint8_t seed;

static uint8_t frame[RADIO_MAX_FRAME], heard[RADIO_MAX_FRAME];
static uint16_t state, sum;

static uint8_t draw(void)
{
    state = (uint16_t)(state * 25173u + 13849u);
    return state >> 8;
}

CALLED static bool has_passed(ticks_t deadline)
{
    return hal_reached(hal_now(), deadline);
}

static void note(uint16_t what)
{
    sum = (uint16_t)(sum * 31u + what + hal_now());
}

static void watch_channel(ticks_t deadline)
{
    while (!has_passed(deadline)) {
        bool was_clear = radio_clear();
        note(was_clear);
        while (radio_clear() == was_clear && !has_passed(deadline)) {
        }
    }
}

int main(void)
{
    hal_init();
    radio_init(&(struct radio_config){.raw = true});
    radio_wake();
    radio_listen();
    state = seed;
    for (uint8_t round = 1;; round++) {
        ticks_t end, deadline = hal_now() + (1 + draw() % 8) * TICKS(1500);
        switch (draw() % 5) {
        case 0:
        case 1:
            watch_channel(deadline);
            break;
        case 2:
            while (!radio_receiving() && !radio_pending() && !has_passed(deadline)) {
            }
            break;
        case 3:
            while (!has_passed(deadline)) {
            }
            break;
        }
        note(radio_read(heard, &end));
        if (draw() % 4 == 0) {
            radio_load(frame, 4 + draw() % 60);
            radio_send(true);
        }
        if (round % 16 == 0) {
            print_number(sum), print("\n");
        }
    }
}
