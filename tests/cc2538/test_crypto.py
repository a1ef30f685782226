"""The AES engine's registers, in the orders in which Contiki-NG's and TI's drivers use them."""

import struct

from cc2538.steps import Steps, perform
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
