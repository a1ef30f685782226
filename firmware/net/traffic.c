#include "net/traffic.h"

#include "net/cycle.h"
#include "net/packet.h"

static const struct net_callbacks *client;

void traffic_init(const struct net_callbacks *callbacks)
{
    client = callbacks;
}

/* Routes have no loops, so a record whose route starts here is a new one. */
static void pass_on(struct packet *packet, const struct route *route)
{
    uint8_t *bytes = packet_record(packet);
    const struct net_record record = {
        .body = record_body(bytes),
        .counter = record_counter(bytes),
        .source = route->source,
        .number = record_number(bytes),
        .until = route->until,
        .starts = route->from == NO_NEIGHBOUR,
        .ends = route->to == NO_NEIGHBOUR,
    };
    if (record.starts) {
        client->make(&record);
    }
    client->process(&record);
    if (record.ends) {
        packet_free(packet);
    } else {
        queue_put(&outbox, packet);
    }
}

void traffic_make(const struct route *route)
{
    struct packet *packet = packet_new();
    if (packet) {
        record_name(packet_record(packet), route->source, cycle.number);
        *record_counter(packet_record(packet)) = 0;
        pass_on(packet, route);
    }
}

void traffic_process(void)
{
    while (inbox.count) {
        struct packet *packet = queue_take(&inbox);
        pass_on(packet, packet_route(packet));
    }
}
