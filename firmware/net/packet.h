/* Records, the buffers that hold them, and the queues that they wait in.
 *
 * A record is one reading on its way:
 *
 *     source (2)  number (2)  [round counter (1)]  body  [state]
 *
 * Its length follows from the scenario and the counter, so it is not sent. */
#ifndef NET_PACKET_H
#define NET_PACKET_H

#include "net/config.h"

#define RECORD_NAME_BYTES 4

struct packet {
    uint16_t next; /* in its queue, as an offset into the arena */
    uint16_t filled; /* while its fragments come in */
    uint8_t bytes[];
};

struct queue {
    uint16_t first, last;
    uint8_t count;
};

/* Records that have come in whole, and records that are ready to leave. */
extern struct queue inbox, outbox;

/* Records for which there was no buffer. */
extern uint32_t packets_dropped;

void packet_init(void);

/* Returns NULL, and counts a drop, if every buffer is in use. */
struct packet *packet_new(void);
void packet_free(struct packet *packet);
const struct route *packet_route(struct packet *packet);

void queue_put(struct queue *queue, struct packet *packet);

/* The queue must not be empty. */
struct packet *queue_take(struct queue *queue);

static inline struct packet *queue_first(const struct queue *queue)
{
    return net_at(queue->first);
}

/* Placed so that its body is aligned to four bytes. */
static inline uint8_t *packet_record(struct packet *packet)
{
    return packet->bytes + (net_config.rounds ? 3 : 0);
}

static inline uint16_t get_word(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | (uint16_t)bytes[1] << 8);
}

static inline void put_word(uint8_t *bytes, uint16_t word)
{
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
}

static inline void record_name(uint8_t *record, uint16_t source, uint16_t number)
{
    put_word(record, source);
    put_word(record + 2, number);
}

static inline uint16_t record_number(const uint8_t *record)
{
    return get_word(record + 2);
}

static inline uint8_t *record_counter(uint8_t *record)
{
    return record + RECORD_NAME_BYTES;
}

static inline uint8_t *record_body(uint8_t *record)
{
    return record + RECORD_NAME_BYTES + (net_config.rounds != 0);
}

/* Needs only the record's header. */
uint16_t record_length(const uint8_t *record);

#endif
