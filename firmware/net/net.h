/* Carries records along fixed routes, for a fixed number of cycles. An application needs no other
 * header of the network's. */
#ifndef NET_H
#define NET_H

#include <stdbool.h>
#include <stdint.h>

/* One reading on its way, as an application sees it. It is valid only during the callback. */
struct net_record {
    uint8_t *body;    /* aligned to four bytes */
    uint8_t *counter; /* of the cipher's rounds that are done; only if the host set records to carry one */
    uint16_t source;
    uint16_t number;
    uint8_t until;     /* the counter with which it should leave this node */
    bool starts, ends; /* whether its route does so at this node */
};

struct net_callbacks {
    /* Fills the body of a new record. */
    void (*make)(const struct net_record *record);
    /* Works on one that is new or has come in, before it goes on or, where it ends, is freed. */
    void (*process)(const struct net_record *record);
};

/* The callbacks are called only from within net_run(), and must last until it returns. */
void net_init(const struct net_callbacks *callbacks);

/* Sleeps until the first cycle, which starts at the same time on all nodes. */
void net_await_start(void);

/* Returns when the last cycle ends. */
void net_run(void);

/* Puts the radio to sleep for good. */
void net_stop(void);

uint16_t net_address(void);

/* Records for which there was no buffer. */
uint32_t net_dropped(void);

/* RAM is scarce, so the host sets the caller's own data aside in the memory that also holds the
 * network's tables and buffers, and tells the caller at which offsets. The network never touches it. */
uint8_t *net_reserved(uint16_t offset);

#endif
