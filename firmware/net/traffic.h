/* Takes records through the callbacks, when a MAC has time for that, and on to the outbox. */
#ifndef NET_TRAFFIC_H
#define NET_TRAFFIC_H

#include "net/config.h"
#include "net/net.h"

void traffic_init(const struct net_callbacks *callbacks);

/* Makes this cycle's record for a route that starts here. */
void traffic_make(const struct route *route);

/* Empties the inbox. */
void traffic_process(void);

#endif
