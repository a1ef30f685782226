/* The host's schedule gives every transfer a slot that is long enough for all its retries, so
 * frames never collide. The radio is on from the start of a slot until its work is done. */
#include "hal/radio.h"
#include "lib/print.h"
#include "net/cycle.h"
#include "net/link.h"
#include "net/mac.h"
#include "net/traffic.h"

/* Sync frames missed in a row; and whether there were any at the last sync, or just before it. */
static uint16_t missed;
static bool adrift;

/* Sleeps until `lead` before `at`, and wakes the radio. A node that keeps time is never late. */
static void wake_for(ticks_t at, ticks_t lead)
{
    if (hal_reached(hal_now(), at) && !adrift) {
        fail("was too late for its slot");
    }
    net_sleep_until(at - lead);
    radio_wake();
}

static void send(ticks_t at)
{
    if (!outbox.count) {
        return;
    }
    wake_for(at, net_config.send_lead);
    uint8_t attempts = link_next_hop()->attempts;
    bool more;
    do {
        more = link_build();
        link_load();
        net_sleep_until(at);
        /* Only the acknowledgement may have been lost, so the next fragment follows in any case. */
        for (uint8_t attempt = 0; attempt < attempts && !link_transmit(); attempt++) {
        }
        if (more && net_config.raw) {
            at = hal_now() + net_config.raw_gap;
        }
    } while (more);
    radio_sleep();
}

/* Stays after the last frame only where its acknowledgement may be lost. Returns what that was. */
static enum heard listen(const struct neighbour *from, ticks_t open, ticks_t close)
{
    wake_for(open, net_config.listen_lead);
    net_sleep_until(open);
    radio_listen();
    enum heard last = HEARD_NOTHING, heard;
    for (ticks_t deadline = close; (heard = link_receive(deadline)) != HEARD_NOTHING;) {
        last = heard;
        if (heard != HEARD_FRAGMENT) {
            if (from->attempts == 1) {
                break;
            }
            ticks_t repeat = link_heard_at + net_config.linger;
            deadline = hal_reached(repeat, close) ? close : repeat;
        }
    }
    radio_sleep();
    return last;
}

static void receive(const struct route *route, ticks_t at, ticks_t length)
{
    if (net_config.raw) {
        link_expect_raw(route, cycle.number);
    }
    listen(net_neighbour(route->from), at - net_config.guard, at + length + net_config.guard);
    link_forget_fragments();
    traffic_process();
}

/* Each attempt says how far into the cycle it is sent. They go on for as long as the slot has room. */
static void send_sync(struct neighbour *to, ticks_t at, ticks_t length)
{
    wake_for(at, net_config.listen_lead + net_config.sync_lead);
    ticks_t last_chance = at + length - net_config.sync_air - net_config.ack_wait;
    do {
        link_build_sync(to, at - cycle.start);
        link_load();
        net_sleep_until(at);
        if (link_transmit()) {
            break;
        }
        at = hal_now() + net_config.sync_lead;
    } while (hal_reached(last_chance, at));
    radio_sleep();
}

/* The guard covers the drift of one period, so each miss adds another. */
static void receive_sync(const struct neighbour *from, ticks_t at, ticks_t length)
{
    ticks_t guard = net_config.guard * (missed + 1u);
    adrift = missed;
    if (listen(from, at - guard, at + length + guard) == HEARD_SYNC) {
        cycle.start = link_heard_at - net_config.sync_air - link_stamp;
        missed = 0;
    } else {
        missed++;
    }
}

void tdma_cycle(void)
{
    static uint8_t place;
    static uint16_t since_sync;
    uint16_t now = net_last_cycle() ? LAST_CYCLE : (uint16_t)(1u << place);
    place = place + 1 == net_config.pattern ? 0 : place + 1;
    bool sync = ++since_sync == net_config.sync_every;
    if (sync) {
        since_sync = 0;
    }

    const struct slot *slot = net_at(net_config.slots_at);
    for (uint16_t left = net_config.slot_count; left; left--, slot++) {
        if (!(slot->kind >= SLOT_SYNC_SEND ? sync : slot->cycles & now)) {
            continue;
        }
        ticks_t at = cycle.start + slot->at;
        switch ((enum slot_kind)slot->kind) {
        case SLOT_MAKE:
            net_sleep_until(at);
            traffic_make(net_route(slot->index));
            break;
        case SLOT_SEND:
            send(at);
            break;
        case SLOT_RECEIVE:
            receive(net_route(slot->index), at, slot->length);
            break;
        case SLOT_SYNC_SEND:
            send_sync(net_neighbour(slot->index), at, slot->length);
            break;
        case SLOT_SYNC_RECEIVE:
            receive_sync(net_neighbour(slot->index), at, slot->length);
            break;
        }
    }
}
