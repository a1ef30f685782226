#include "net/cycle.h"

struct cycle cycle;

void net_sleep_until(ticks_t deadline)
{
    while (!hal_reached(hal_now(), deadline)) {
        hal_sleep_until(deadline);
    }
}
