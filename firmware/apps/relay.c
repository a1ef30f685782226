/* A source, a relay or a sink, as the host's tables say. After the run it prints:
 *
 *     RELAY HANDLED ROUNDS DELIVERED WRONG DROPPED
 *     OUTPUT HEX                                     the last plaintext delivered here
 *
 * A node is not told the plaintext that it should get. It compares each with the one before, and
 * the host checks the last. The build sets RELAY_SPLITS if the cipher and mode can be distributed. */
#include <string.h>

#include "lib/mark.h"
#include "lib/powertrace.h"
#include "lib/print.h"
#include "modes/message.h"
#include "net/net.h"
#include "net/rounds.h"

enum scheme { END_TO_END, HOP_BY_HOP, DISTRIBUTED, IN_THE_CLEAR };

LOADED struct {
    uint8_t nonce[MESSAGE_MAX_NONCE_BYTES];
    uint16_t payload_bytes;
    uint16_t message_bytes; /* with padding and tag */
    uint16_t associated_bytes;
    uint16_t reading_at; /* this and the next are for net_reserved() */
    uint16_t associated_at;
    uint8_t scheme;
    uint8_t rounds_mode;
    bool is_sink;
    bool pads;
    bool vary_plaintext;
    bool vary_nonce;
} relay_config;

static uint8_t *reading; /* the plaintext to send, or the last one delivered */
static uint8_t *associated;
static uint32_t handled, rounds, delivered, wrong;

static void vary(uint8_t *bytes, size_t count, const struct net_record *record)
{
    message_vary(bytes, count, record->source, record->number);
}

static void make(const struct net_record *record)
{
    struct message message = {.data = record->body, .bytes = relay_config.payload_bytes};
    memcpy(message.data, reading, message.bytes);
    if (relay_config.vary_plaintext) {
        vary(message.data, message.bytes, record);
    }
#if RELAY_SPLITS
    /* Here, since a source may leave even the first round to others. */
    if (relay_config.scheme == DISTRIBUTED && relay_config.pads && !relay_config.is_sink) {
        message_pad(&message);
    }
#endif
}

static void deliver(const struct net_record *record)
{
    uint8_t *plaintext = record->body;
    if (relay_config.vary_plaintext) {
        vary(plaintext, relay_config.payload_bytes, record);
    }
    if (!delivered++) {
        memcpy(reading, plaintext, relay_config.payload_bytes);
    } else if (memcmp(reading, plaintext, relay_config.payload_bytes)) {
        wrong++;
    }
}

/* The sink's work undoes or prepares the network's, and is not among its rounds. */
static void run_whole(struct message *message, bool opens, bool seals)
{
    bool good = true;
    mark(MARK_RUN | MARK_CIPHER);
    if (opens) {
        good = message_open(message);
    }
    if (seals) {
        message_seal(message);
    }
    mark(MARK_RUN);
    wrong += !good;
    rounds += relay_config.is_sink ? 0 : (uint16_t)(message_settings.rounds << (opens && seals));
}

#if RELAY_SPLITS
static void run_share(struct message *message, uint8_t *counter, uint8_t until)
{
    if (*counter < until) {
        message->bytes = relay_config.message_bytes;
        mark(MARK_RUN | MARK_CIPHER);
        rounds_run(relay_config.rounds_mode, message, *counter, until);
        mark(MARK_RUN);
        rounds += until - *counter;
        *counter = until;
    }
}
#endif

static void process(const struct net_record *record)
{
    static _Alignas(4) uint8_t nonce[MESSAGE_MAX_NONCE_BYTES];
    bool starts = record->starts, ends = record->ends;
    uint8_t scheme = relay_config.scheme;
    handled++;
    if (scheme != IN_THE_CLEAR && (scheme != END_TO_END || starts || ends)) {
        memcpy(nonce, relay_config.nonce, message_settings.nonce_bytes);
        if (relay_config.vary_nonce) {
            vary(nonce, message_settings.nonce_bytes, record);
        }
        struct message message = {
            .data = record->body,
            .bytes = starts ? relay_config.payload_bytes : relay_config.message_bytes,
            .nonce = nonce,
            .associated = associated,
            .associated_bytes = relay_config.associated_bytes,
        };
        if (scheme != DISTRIBUTED || relay_config.is_sink) {
            run_whole(&message, !starts, !ends);
        }
#if RELAY_SPLITS
        else {
            run_share(&message, record->counter, record->until);
        }
#endif
    }
    if (ends) {
        deliver(record);
    }
}

static void report(void)
{
    const uint32_t counts[] = {handled, rounds, delivered, wrong, net_dropped()};
    print("RELAY");
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        print(" ");
        print_number(counts[i]);
    }
    if (delivered) {
        print("\nOUTPUT ");
        print_hex(reading, relay_config.payload_bytes);
    }
    print("\n");
}

int main(void)
{
    static const struct net_callbacks callbacks = {.make = make, .process = process};
    hal_init();
    net_init(&callbacks);
    reading = net_reserved(relay_config.reading_at);
    associated = net_reserved(relay_config.associated_at);
    mark(MARK_SETUP);
    message_setup();
    mark(MARK_NONE);

    net_await_start();
    powertrace_start();
    mark(MARK_RUN);
    net_run();
    mark(MARK_NONE);
    powertrace_stop();

    net_stop();
    powertrace_print(net_address());
    report();
    finish();
}
