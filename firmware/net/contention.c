/* The MACs without a schedule. A node sends as soon as it can, after a random backoff and a check
 * that the channel is clear.
 *
 * Always on: the radio listens whenever it does not send.
 * LPL, after Dunkels's ContikiMAC: it wakes to sample the channel, and stays only if that is busy.
 * The samples span more than the gap between two strobes and are closer than a frame is long, so
 * a check cannot miss a sender, which repeats its frame for up to a period until it is acknowledged. */
#include "hal/radio.h"
#include "net/cycle.h"
#include "net/link.h"
#include "net/mac.h"
#include "net/traffic.h"

#define FIRST_EXPONENT 3
#define LAST_EXPONENT 6

static ticks_t next_check, run_end;
static uint16_t dice;

static bool duty_cycled(void)
{
    return net_config.mac == MAC_LPL;
}

static ticks_t sooner(ticks_t one, ticks_t other)
{
    return hal_reached(one, other) ? other : one;
}

void contention_init(void)
{
    dice = net_config.seed;
    ticks_t cycles = net_config.cycles;
    run_end = cycle.start + cycles * net_config.interval + (cycles * net_config.interval_fraction >> 16);
    next_check = cycle.start + net_config.check_phase;
    if (!duty_cycled()) {
        net_sleep_until(cycle.start - net_config.listen_lead - net_config.guard);
        radio_wake();
        radio_listen();
    }
}

/* From 0 to 2^bits - 1, by Marsaglia's xorshift. */
static uint8_t roll(uint8_t bits)
{
    dice ^= dice << 7;
    dice ^= dice >> 9;
    dice ^= dice << 8;
    return (uint8_t)(dice & ((1u << bits) - 1));
}

/* Leaves the radio listening. */
static bool channel_clear(void)
{
    if (!duty_cycled()) {
        return radio_clear() && !radio_pending();
    }
    ticks_t at = hal_now();
    for (uint8_t left = net_config.samples;;) {
        radio_listen();
        bool clear = radio_clear();
        if (!clear || !--left) {
            return clear;
        }
        radio_idle();
        at += net_config.sample_gap;
        net_sleep_until(at);
    }
}

/* After a busy sample: takes the next whole strobe, and the fragments that follow it. */
static void stay_awake(void)
{
    ticks_t patience = net_config.awake_time;
    while (link_receive(hal_now() + patience) == HEARD_FRAGMENT) {
        patience = 2 * net_config.awake_time;
    }
}

/* Lets time pass as the MAC does when it has nothing to send. Returns early if frames came in. */
static void attend(ticks_t deadline)
{
    if (!duty_cycled()) {
        link_receive(deadline);
        return;
    }
    while (hal_reached(hal_now(), next_check)) {
        next_check += net_config.check_period;
    }
    net_sleep_until(sooner(deadline, next_check));
    if (hal_reached(deadline, next_check)) {
        radio_wake();
        if (!channel_clear()) {
            stay_awake();
        }
        radio_sleep();
    }
}

static void wait_until(ticks_t deadline)
{
    while (!hal_reached(hal_now(), deadline)) {
        attend(deadline);
    }
}

/* A frame that came in is still being acknowledged, which sending would cut short. */
static void let_ack_finish(void)
{
    while ((ticks_t)(hal_now() - link_heard_at) < net_config.ack_wait) {
        link_receive(link_heard_at + net_config.ack_wait);
    }
}

/* A send can outlast many cycles. The host sees to it that the counter does not wrap in a run. */
static bool run_over(void)
{
    return hal_now() >= run_end;
}

/* Returns with the frame loaded and the channel clear, or false if the run ends first. */
static bool seize_channel(struct neighbour *to, uint8_t attempt)
{
    for (uint8_t exponent = FIRST_EXPONENT + attempt; !run_over(); exponent++) {
        ticks_t at = hal_now();
        if (!duty_cycled()) {
            at += roll(exponent < LAST_EXPONENT ? exponent : LAST_EXPONENT) * net_config.backoff;
        } else if (exponent > FIRST_EXPONENT) {
            at += roll(FIRST_EXPONENT + 1) * (net_config.check_period >> FIRST_EXPONENT);
        }
        if (to->phase_known) {
            ticks_t since = at + net_config.phase_lead - to->phase;
            at += net_config.check_period - since % net_config.check_period;
        }
        wait_until(at < run_end ? at : run_end);
        if (duty_cycled()) {
            radio_wake();
        }
        link_load();
        let_ack_finish();
        if (!run_over() && channel_clear()) {
            return true;
        }
        if (duty_cycled()) {
            stay_awake();
            radio_sleep();
        }
    }
    return false;
}

/* `awake`: the receiver has just had the fragment before, so the answer says nothing of its phase. */
static bool strobe(struct neighbour *to, bool awake)
{
    ticks_t until = hal_now() + net_config.check_period + net_config.awake_time;
    for (ticks_t at = hal_now(); !hal_reached(at, until) && !run_over(); at = hal_now()) {
        if (link_transmit()) {
            if (!awake && net_config.phase_lead) {
                to->phase = at;
                to->phase_known = true;
            }
            return true;
        }
        let_ack_finish();
    }
    return false;
}

static void send(void)
{
    struct neighbour *to = link_next_hop();
    bool more, answered = false;
    do {
        more = link_build();
        /* Under LPL, fragments follow each other at once, while the receiver is awake. */
        bool burst = answered && duty_cycled();
        answered = false;
        for (uint8_t attempt = 0; attempt < to->attempts && !answered; attempt++, burst = false) {
            if (burst) {
                link_load();
            } else if (!seize_channel(to, attempt)) {
                break;
            }
            answered = duty_cycled() ? strobe(to, burst) : link_transmit();
            if (duty_cycled() && !(answered && more)) {
                radio_sleep();
            }
        }
    } while (more);
}

/* The first route from `index` on that starts here. */
static uint8_t own_route(uint8_t index)
{
    while (index < net_config.route_count && net_route(index)->from != NO_NEIGHBOUR) {
        index++;
    }
    return index;
}

void contention_cycle(ticks_t end)
{
    ticks_t make_at = cycle.start + net_config.make_at;
    ticks_t flush_at = net_last_cycle() ? cycle.start + net_config.flush_at : end;
    uint8_t to_make = own_route(0);
    for (;;) {
        traffic_process();
        ticks_t now = hal_now();
        bool making = to_make < net_config.route_count;
        bool flushing = hal_reached(now, flush_at);
        if (making && hal_reached(now, make_at)) {
            traffic_make(net_route(to_make));
            to_make = own_route(to_make + 1);
            make_at += net_config.make_gap;
        } else if (hal_reached(now, end)) {
            return;
        } else if (outbox.count >= (flushing ? 1 : net_config.batch)) {
            send();
        } else {
            attend(sooner(making ? make_at : end, flushing ? end : flush_at));
        }
    }
}
