"""The registers of the AES and SHA-256 engine, in the orders in which Contiki-NG's and TI's drivers use them."""

import hashlib
import struct

import pytest
from cc2538.steps import Steps, attempt, perform
from Crypto.Cipher import AES
from hypothesis import example, given, settings
from hypothesis import strategies as st

ENGINE = 0x4008B000
DMA_IN, DMA_OUT, WRITE_AREA, WRITTEN_AREA, READ_AREA = (ENGINE + n for n in (0, 0x20, 0x400, 0x404, 0x40C))
IV, CTRL, LENGTHS, TAG, ALG_SEL = (ENGINE + n for n in (0x540, 0x550, 0x554, 0x570, 0x700))
INT_CFG, INT_EN, INT_CLR, INT_SET, INT_STAT = range(ENGINE + 0x780, ENGINE + 0x794, 4)
RESULT_AV, DMA_IN_DONE, BOTH = 1, 2, 3
SAVED_CONTEXT_READY = 1 << 30
RCGCSEC = 0x400D2048
KEY, NONCE = bytes(range(16)), bytes(range(32, 45))


def dma(steps, channel, address, length):
    return steps.write(channel, 1, address).write(channel + 0xC, length)


def with_key():
    steps = Steps().write(RCGCSEC, 2).write(INT_CFG, 1, BOTH).write(ALG_SEL, 1).write(WRITE_AREA, 1)
    return dma(steps, DMA_IN, steps.place(KEY), 16).wait_for(INT_STAT, RESULT_AV).write(INT_CLR, BOTH)


def start_ccm(steps, header, length, *, encrypt=True):
    """CCM* with a 13-byte nonce and an 8-byte tag, up to the end of the header's transfer."""
    steps.write(INT_CFG, 1, BOTH).write(ALG_SEL, 2).write(READ_AREA, 0).wait_for(READ_AREA, 1 << 31, 0)
    steps.write(IV, *struct.unpack("<4I", b"\1" + NONCE + bytes(2)))
    steps.write(CTRL, 0x20CC01C0 | 4 * encrypt).write(LENGTHS, length, 0, len(header))
    if header:
        dma(steps, DMA_IN, steps.place(header), len(header)).wait_for(INT_STAT, DMA_IN_DONE)
    return steps


def secure(steps, header, payload, *, encrypt):
    """Acknowledges only the events that it has enabled. Answers with the status, the tag and the status."""
    start_ccm(steps.read(INT_STAT), header, len(payload), encrypt=encrypt)
    if header:
        steps.write(INT_CLR, DMA_IN_DONE)
    address = steps.place(payload)
    if payload:
        steps.write(INT_EN, RESULT_AV)
        dma(dma(steps, DMA_IN, address, len(payload)), DMA_OUT, address, len(payload))
    steps.wait_for(INT_STAT, RESULT_AV).write(INT_CLR, RESULT_AV).wait_for(CTRL, SAVED_CONTEXT_READY)
    steps.read(*range(TAG, TAG + 16, 4), INT_STAT).write(ALG_SEL, 0)
    return address


def ccm(header, payload):
    return AES.new(KEY, AES.MODE_CCM, nonce=NONCE, mac_len=8).update(header).encrypt_and_digest(payload)


@settings(max_examples=8)
@given(st.tuples(st.binary(max_size=100), st.binary(max_size=100)).filter(any))
@example((bytes(100), b"a frame's payload"))
@example((b"a beacon is only authenticated", b""))
@example((b"", b"no header"))
def test_link_layer_security_leaves_no_event_behind(simulate, frame):
    header, payload = frame
    secured, tag = ccm(header, payload)
    steps = with_key()
    sent = secure(steps, header, payload, encrypt=True)
    received = secure(steps, header, secured, encrypt=False)
    _, result = perform(simulate, steps)
    assert (result.memory(sent, len(payload)), result.memory(received, len(payload))) == (secured, payload)
    for before, *words, after in (result.answers[:6], result.answers[6:]):
        assert (before, struct.pack("<4I", *words)[:8], after) == (0, tag, 0)


def test_an_event_that_was_disabled_does_not_show_later(simulate):
    steps = with_key().write(INT_EN, RESULT_AV).write(INT_SET, BOTH).read(INT_STAT)
    _, result = perform(simulate, steps.write(INT_EN, BOTH).read(INT_STAT))
    assert result.answers == [RESULT_AV, RESULT_AV]


def test_a_tag_comes_after_the_event_for_its_header(simulate):
    """TI's driver clears both events once the header is in, and only then waits for the result."""
    steps = start_ccm(with_key(), b"a beacon", 0).write(INT_CLR, BOTH).wait_for(INT_STAT, RESULT_AV)
    _, result = perform(simulate, steps.read(INT_CLR, CTRL, *range(TAG, TAG + 16, 4), CTRL))
    _, before, *words, after = result.answers
    assert struct.pack("<4I", *words)[:8] == ccm(b"a beacon", b"")[1]
    assert (before >> 30, after >> 30) == (1, 2), "reading the tag frees the engine"
    assert after >> 3 & 3 == 1, "a key of 128 bits"


def test_an_interrupt_that_is_a_pulse_needs_no_clearing(simulate):
    pending, unpend = 0xE000E200, 0xE000E280
    steps = with_key().write(INT_CFG, 0).write(unpend, 1 << 30)
    for _ in range(2):
        steps.read(pending).write(INT_SET, RESULT_AV).read(pending).write(unpend, 1 << 30)
    assert [word >> 30 & 1 for word in perform(simulate, steps)[1].answers] == [0, 1, 0, 1]


HASH_CTRL, HASH_MODE, HASH_LENGTH, DIGEST = (ENGINE + n for n in (0x640, 0x644, 0x648, 0x650))


def hash_part(steps, data, *, total=None):
    """Returns where the digest goes. With the message's total length, this part is the last."""
    if total:
        steps.write(HASH_LENGTH, 8 * total, 0).write(HASH_CTRL, 0x80)
    digest = steps.place(bytes(32))
    dma(dma(steps, DMA_IN, steps.place(data), len(data)), DMA_OUT, digest, 32)
    steps.wait_for(INT_STAT, RESULT_AV).write(INT_CLR, RESULT_AV).read(INT_STAT)
    return digest


def hashing():
    return Steps().write(RCGCSEC, 2).write(ALG_SEL, 0x80000004).write(INT_CFG, 1, RESULT_AV)


@settings(max_examples=8)
@given(st.binary(min_size=1, max_size=300))
@example(bytes(55))
@example(bytes(56))
@example(bytes(64))
def test_sha_256_agrees_with_hashlib(simulate, message):
    steps = hashing().write(HASH_MODE, 9)
    digest = hash_part(steps, message, total=len(message))
    _, result = perform(simulate, steps)
    assert (result.memory(digest, 32), result.answers) == (hashlib.sha256(message).digest(), [0])
    busy_ns = sum(ns for state, ns in result.node.times(result.node.run) if state.accelerator == "busy")
    assert busy_ns * 32e-3 == pytest.approx(20 + 65 * ((len(message) + 8) // 64 + 1), abs=1)


def test_a_hash_resumes_from_a_saved_state(simulate):
    message = bytes(range(150))
    first = hashing().write(HASH_MODE, 9)
    saved = hash_part(first, message[:128])
    state = perform(simulate, first)[1].memory(saved, 32)
    second = hashing().write(HASH_MODE, 8).write(DIGEST, *struct.unpack("<8I", state))
    digest = hash_part(second, message[128:], total=len(message))
    assert perform(simulate, second)[1].memory(digest, 32) == hashlib.sha256(message).digest()


@pytest.mark.parametrize(
    ("misuse", "effect"),
    [
        (lambda s: dma(s.write(ALG_SEL, 2), DMA_IN, s.base, 16), "no key"),
        (lambda s: dma(s.write(WRITE_AREA, 2), DMA_IN, 0x200000, 16), "reaches only RAM"),
        (lambda s: s.write(ALG_SEL, 0x80000002), "the job never ends"),
        (lambda s: s.write(INT_CFG, 0).write(INT_SET, 1).read(INT_STAT), "may hang a chip"),
        (lambda s: dma(s.write(ALG_SEL, 4), DMA_IN, s.base, 10), "left out of the digest"),
        (
            lambda s: dma(dma(start_ccm(s, b"", 32), DMA_IN, s.base, 32), DMA_OUT, s.base, 16),
            "too little room",
        ),
        (
            lambda s: dma(s.write(ALG_SEL, 4), DMA_IN, s.base, 512).write(DMA_IN + 0xC, 64),
            "new one is dropped",
        ),
    ],
)
def test_what_a_chip_would_do_otherwise_is_reported(simulate, misuse, effect):
    (warning,) = attempt(simulate, misuse(with_key())).warnings
    assert effect in warning.text
