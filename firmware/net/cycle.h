/* The network's time. A cycle is one interval between packets. */
#ifndef NET_CYCLE_H
#define NET_CYCLE_H

#include "net/config.h"

struct cycle {
    ticks_t start; /* TDMA moves it to follow the sink's clock */
    uint16_t number;
    uint16_t fraction;
};

extern struct cycle cycle;

/* Unlike hal_sleep_until(), it does not return early. */
void net_sleep_until(ticks_t deadline);

static inline bool net_last_cycle(void)
{
    return cycle.number + 1 == net_config.cycles;
}

#endif
