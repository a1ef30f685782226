/* Whole messages, sealed and opened in place. An image links one implementation: a mode in this
 * folder over a block cipher, or a cipher that needs no mode. What it never calls is dropped. */
#ifndef MESSAGE_H
#define MESSAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that padding or a tag adds. A buffer has this much room after its plaintext. */
#define MESSAGE_SPARE_BYTES 16
#define MESSAGE_MAX_NONCE_BYTES 16

/* All three buffers are in RAM and aligned to four bytes, as an AES engine needs. */
struct message {
    uint8_t *data;
    size_t bytes;
    const uint8_t *nonce;      /* the IV, for CBC; the first counter block, for CTR */
    const uint8_t *associated; /* authenticated but not sent, by CCM, GCM and Ascon */
    size_t associated_bytes;
};

/* The host writes these; see src/motewatt/preparing/ciphers/suite.py. */
extern struct message_settings {
    uint8_t nonce_bytes;
    uint8_t tag_bytes;
    uint8_t rounds; /* all of the cipher's, unless a bench asks for fewer */
    bool pkcs7;
    uint8_t key[MESSAGE_KEY_BYTES]; /* the cipher's, and after it Poly1305's r */
} message_settings;

/* The key schedule, and whatever else depends on the key alone. */
void message_setup(void);

/* Pads, encrypts and appends the tag, as far as the mode does each, and updates `bytes`. */
void message_seal(struct message *message);

/* The reverse. Zero padding stays, since it cannot be told from data. Returns false for a
 * wrong length, padding or tag, and then the data is not to be used. */
bool message_open(struct message *message);

/* The parts of ECB, CBC and CTR, for nodes that each run only some of the rounds. */
void message_pad(struct message *message);
bool message_unpad(struct message *message);
void message_count(uint8_t *counter_block);
void message_xor(uint8_t *to, const uint8_t *from, size_t count);

/* Makes a packet's own nonce or plaintext from the one that the host loaded. */
static inline void message_vary(uint8_t *bytes, size_t count, uint16_t source, uint16_t sequence)
{
    uint32_t stamp = (uint32_t)source << 16 | sequence;
    for (size_t i = 0; i < count && i < 4; i++, stamp >>= 8) {
        bytes[i] ^= (uint8_t)stamp;
    }
}

#endif
