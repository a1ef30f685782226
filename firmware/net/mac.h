/* The MACs. */
#ifndef NET_MAC_H
#define NET_MAC_H

#include "hal/hal.h"

/* Each runs the present cycle. The first returns after its last slot, the second at `end`. */
void tdma_cycle(void);
void contention_cycle(ticks_t end);

void contention_init(void);

#endif
