/* Calls go down: from here to a MAC, from there to traffic.c and link.c, and from those to packet.c. */
#include "net/net.h"

#include "hal/radio.h"
#include "net/cycle.h"
#include "net/link.h"
#include "net/mac.h"
#include "net/traffic.h"

void net_init(const struct net_callbacks *callbacks)
{
    traffic_init(callbacks);
    packet_init();
    link_init();
    cycle.start = net_config.start;
}

void net_await_start(void)
{
    if (net_config.mac != MAC_TDMA) {
        contention_init();
    }
    net_sleep_until(cycle.start);
}

void net_run(void)
{
    for (; cycle.number < net_config.cycles; cycle.number++) {
        cycle.fraction += net_config.interval_fraction;
        ticks_t length = net_config.interval + (cycle.fraction < net_config.interval_fraction);
        if (net_config.mac == MAC_TDMA) {
            tdma_cycle();
        } else {
            contention_cycle(cycle.start + length);
        }
        cycle.start += length;
    }
    net_sleep_until(cycle.start);
}

void net_stop(void)
{
    if (net_config.mac == MAC_ALWAYS_ON) {
        radio_sleep();
    }
}

uint16_t net_address(void)
{
    return net_config.address;
}

uint32_t net_dropped(void)
{
    return packets_dropped;
}

uint8_t *net_reserved(uint16_t offset)
{
    return net_at(offset);
}
