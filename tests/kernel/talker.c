/* For any board with a radio: it counts its starts, sends a frame every 20 ms whether or not the air is clear,
 * and prints what it hears. All nodes keep the same time, so many frames start together. */
#include "hal/radio.h"
#include "lib/print.h"

LOADED uint8_t offset;
LOADED uint8_t starts;

int main(void)
{
    hal_init();
    print("start ");
    print_number(++starts);
    print("\n");
    radio_init(&(struct radio_config){.raw = true});
    radio_wake();
    radio_listen();
    uint8_t own[12] = {1, offset}, frame[RADIO_MAX_FRAME];
    for (ticks_t end, next = hal_now() + offset * (HAL_TICK_HZ / 2048);;) {
        hal_sleep_until(next);
        if (hal_reached(hal_now(), next)) {
            radio_load(own, sizeof own);
            radio_send(++own[2] & 1);
            next += HAL_TICK_HZ / 50;
        }
        if (radio_read(frame, &end)) {
            print_number(frame[1]);
            print("\n");
        }
    }
}
