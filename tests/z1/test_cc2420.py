"""The CC2420's settings and its security, driven over SPI. OpenSSL gives the expected ciphertexts."""

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM
from hypothesis import given, settings
from hypothesis import strategies as st
from z1_script import P1IE, P1IFG, P1IN, P4IN, TICK_US, play, radio, read, sleep, until, write

SXOSCON, STXCAL, SRXON, STXON, STXONCCA, SRXDEC, STXENC, SAES = 1, 2, 3, 4, 5, 12, 13, 14
MAIN, MDMCTRL0, MDMCTRL1, RSSI, SYNCWORD, TXCTRL = range(0x10, 0x16)
FSCTRL, SECCTRL0, SECCTRL1, BATTMON, IOCFG0, IOCFG1 = range(0x18, 0x1E)
FSMTC, FSMSTATE, TXFIFO, RXFIFO, READ = 0x20, 0x2C, 0x3E, 0x3F, 0x40
KEY0, RXNONCE, SABUF, KEY1, TXNONCE, PANID = 0x100, 0x110, 0x120, 0x130, 0x140, 0x168
FIFOP, FIFO, CCA, SFD = 4, 8, 16, 2
CBC_MAC, CTR, CCM = 1, 2, 3
KEY, NONCE = bytes(range(16)), bytes(range(0xA0, 0xAD))


def put(register, value):
    return radio(register, value >> 8, value & 0xFF)


def get(register, name):
    return radio(READ | register, 0, 0, name=name)


def store(address, data):
    return radio(0x80 | address & 0x7F, address >> 7 << 6, *data)


def fetch(address, count, name):
    return radio(0x80 | address & 0x7F, address >> 7 << 6 | 0x20, *bytes(count), name=name)


def load(body, room=0):
    return radio(TXFIFO, len(body) + room + 2, *body, *bytes(room))


def take(count):
    return radio(READ | RXFIFO, *bytes(count), name="frame")


def stored_nonce(adata):
    """As IEEE 802.15.4-2003 asks: L is 2, and the block counter starts at 1."""
    return (bytes([adata << 3 | 1]) + NONCE + b"\0\1")[::-1]


def texts(trace):
    return [warning.text for warning in trace.warnings]


START = [radio(SXOSCON), sleep(1100)]
UNFILTERED = put(MDMCTRL0, 0x02E2)


@settings(max_examples=12)
@given(st.binary(max_size=30), st.binary(max_size=70), st.sampled_from([4, 8, 16]), st.booleans())
def test_ccm_goes_on_the_air_once_and_the_receiver_checks_it(simulate, header, message, mic, wrong_key):
    secure = [
        put(SECCTRL0, 0x40 | (mic - 2) // 2 << 2 | CCM),
        put(SECCTRL1, len(header) * 0x101),
        *(store(place, stored_nonce(bool(header))) for place in (TXNONCE, RXNONCE)),
    ]
    size = len(header + message) + mic
    sender = [*START, *secure, store(KEY1, KEY[::-1]), load(header + message, mic), sleep(1000)]
    sender += [radio(STXON), sleep(15000), radio(STXON), sleep(5000)]
    receiver = [
        *START,
        *secure,
        UNFILTERED,
        put(IOCFG0, 127),
        store(KEY0, bytes(16) if wrong_key else KEY[::-1]),
    ]
    receiver += [radio(SRXON), until(P1IN, FIFOP), radio(SRXDEC), until(P1IN, FIFOP), take(1 + size)]
    trace, _, got = play(simulate, sender, receiver)
    expected = header + AESCCM(KEY, mic).encrypt(NONCE, message, header)
    assert [packet.data[:-2] for packet in trace.packets] == [expected, expected]
    assert got.frame[-1] == (0xFF if wrong_key else 0)
    assert wrong_key or got.frame[2:-mic] == header + message
    assert trace.warnings == ()


def test_ctr_and_cbc_mac_in_the_txfifo(simulate):
    body = bytes(range(40))

    def protected(secctrl0, start, room):
        steps = [*START, put(SECCTRL0, secctrl0), put(SECCTRL1, start << 8), store(KEY0, KEY[::-1])]
        steps += [store(TXNONCE, stored_nonce(0)), radio(STXENC), load(body, room), sleep(200)]
        trace, got = play(simulate, [*steps, fetch(1, len(body) + room, "fifo")])
        assert trace.packets == ()
        return got.fifo[2:]

    def aes(mode, data):
        return Cipher(algorithms.AES(KEY), mode).encryptor().update(data)

    assert protected(CTR, 9, 0) == body[:9] + aes(modes.CTR(b"\1" + NONCE + b"\0\1"), body[9:])
    for head, data in ((0x100, bytes([40]) + body), (0, body)):
        mac = aes(modes.CBC(bytes(16)), data.ljust(48, b"\0"))[-16:]
        assert protected(head | 3 << 2 | CBC_MAC, 0, 8) == body + mac[:8]


def test_the_datasheets_example_of_ccm_takes_its_time_and_holds_the_fifo(simulate):
    header, message = bytes(range(50)), bytes(69)
    frame = header + AESCCM(KEY, 8).encrypt(NONCE, message, header)
    steps = [
        *START,
        put(MDMCTRL0, 0x02C2),
        put(SECCTRL0, 3 << 2 | CCM),
        put(SECCTRL1, 50),
        store(KEY0, KEY[::-1]),
    ]
    steps += [store(RXNONCE, stored_nonce(1)), radio(RXFIFO, 127, *frame), radio(READ | RXFIFO, *bytes(11))]
    _, got = play(simulate, [*steps, radio(SRXDEC), until(P1IN, FIFO, "ticks"), take(117)])
    assert got.frame[1:] == header[10:] + message + frame[-8:-1] + b"\0"
    assert 222 - 80 < got.ticks * TICK_US < 222 + TICK_US


def test_stand_alone_aes_follows_a_change_of_key(simulate):
    steps = [*START, store(KEY0, KEY[::-1]), store(KEY1, NONCE.ljust(16)[::-1])]
    for name, select in (("first", 0), ("second", 0x80)):
        steps += [put(SECCTRL0, select), store(SABUF, KEY), radio(SAES), fetch(SABUF, 16, name)]
    _, got = play(simulate, steps)
    expected = [
        Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(KEY) for key in (KEY, NONCE.ljust(16))
    ]
    assert [got.first[2:], got.second[2:]] == expected


@pytest.mark.parametrize(
    ("mode", "threshold_dbm", "clear_before", "clear_during", "warns"),
    [
        (3, -77, True, False, False),
        (1, -30, True, True, True),
        (2, -30, True, False, False),
        (3, -105, False, False, True),
    ],
)
def test_cca_follows_its_mode_and_threshold(simulate, mode, threshold_dbm, clear_before, clear_during, warns):
    sender = [*START, load(bytes(100)), sleep(1000), radio(STXON), sleep(5000)]
    steps = [
        *START,
        put(MDMCTRL0, 0x0222 | mode << 6),
        put(RSSI, (threshold_dbm + 45) % 256 << 8),
        radio(SRXON),
    ]
    steps += [sleep(500), read(P1IN, "before"), until(P4IN, SFD), read(P1IN, "during")]
    trace, _, got = play(simulate, sender, [*steps, load(b"late"), radio(STXONCCA), sleep(1000)])
    assert (bool(got.before & CCA), bool(got.during & CCA)) == (clear_before, clear_during)
    assert len(trace.packets) == 1 + clear_during
    assert any(f"CCA threshold of {threshold_dbm} dBm" in text for text in texts(trace)) == warns


def test_a_new_channel_takes_effect_while_listening(simulate):
    channel_20 = put(FSCTRL, 0x4000 + 357 + 45)
    sender = [*START, channel_20, load(b"hello"), sleep(2000), radio(STXON), sleep(1000)]
    listening = [*START, UNFILTERED, radio(SRXON), sleep(500)]
    trace, *_ = play(
        simulate, sender, [*listening, channel_20, radio(SRXON), sleep(3000)], [*listening, sleep(3000)]
    )
    assert trace.packets[0].heard_by == (2,)


@pytest.mark.parametrize(
    ("frame", "setting", "by_default", "with_setting"),
    [
        (b"\x00\x80\1\xcd\xab\2\0", put(IOCFG0, 0x0840), True, True),  # a beacon of our PAN
        (b"\x00\x80\1\x11\x11\2\0", put(IOCFG0, 0x0840), False, True),  # of another: BCN_ACCEPT
        (b"\x01\x80\1\xcd\xab\2\0", put(MDMCTRL0, 0x1AE2), False, True),  # no destination: PAN_COORDINATOR
        (b"\x01\x80\1\x11\x11\2\0", put(MDMCTRL0, 0x1AE2), False, False),
        (b"\x05\x88\1\x11\x11\2\0", put(MDMCTRL0, 0x2AE2), False, True),  # RESERVED_FRAME_MODE
    ],
)
def test_address_recognition(simulate, frame, setting, by_default, with_setting):
    sender = [*START, load(frame), sleep(1000), radio(STXON), sleep(1000)]
    listen = [store(PANID, b"\xcd\xab"), radio(SRXON), sleep(2500), read(P1IN, "pins")]
    _, _, plain, changed = play(simulate, sender, START + listen, [*START, setting, *listen])
    assert (bool(plain.pins & FIFOP), bool(changed.pins & FIFOP)) == (by_default, with_setting)


def test_the_short_turnaround_saves_four_symbols(simulate):
    def start_ns(txctrl):
        trace, _ = play(simulate, [*START, put(TXCTRL, txctrl), load(b"x"), radio(STXON), sleep(1000)])
        return trace.packets[0].start_ns

    assert start_ns(0xA0FF) - start_ns(0x80FF) == 64_000


def test_a_time_stamp_reaches_a_frame_that_has_begun(simulate):
    sender = [
        *START,
        load(bytes(30)),
        sleep(500),
        radio(STXON),
        until(P4IN, SFD),
        store(29, b"ts"),
        sleep(2000),
    ]
    trace, _, got = play(simulate, sender, [*START, UNFILTERED, radio(SRXON), sleep(3000), take(33)])
    assert got.frame[2:-2] == bytes(28) + b"ts"
    assert got.frame[-1] & 0x80
    assert trace.warnings == ()


def test_status_registers_and_pins(simulate):
    steps = [
        put(IOCFG1, 24),
        write(P1IE, 0),
        radio(SXOSCON),
        until(P1IFG, CCA, "crystal_ticks"),
        put(IOCFG1, 0),
    ]
    steps += [
        get(FSMSTATE, "idle"),
        get(FSCTRL, "unlocked"),
        radio(SRXON),
        sleep(500),
        get(FSMSTATE, "searching"),
    ]
    steps += [get(FSCTRL, "locked"), put(IOCFG0, 0x01C0), read(P1IN, "p1"), read(P4IN, "p4")]
    trace, got = play(simulate, steps)
    assert got.crystal_ticks * TICK_US == pytest.approx(1000, abs=80)
    assert (got.idle[2], got.searching[2]) == (1, 6)
    assert (got.unlocked[1:].hex(), got.locked[1:].hex()) == ("4165", "6565")
    assert (got.p1 & CCA, got.p4 & SFD) == (0, SFD)
    assert trace.warnings == ()


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([put(MDMCTRL1, 0x050C)], "never a steady carrier"),
        ([put(MDMCTRL0, 0x0AEF)], "4 bytes of preamble"),
        ([put(SYNCWORD, 0x1234)], "whatever their sync words are"),
        ([put(FSCTRL, 0x4000 + 364)], "counted as channel 12"),
        ([put(IOCFG1, 0x0020)], "keep their usual meaning"),
        ([put(FSMTC, 0)], "a changed FSMTC"),
        ([put(MAIN, 0xE800)], "a changed MAIN"),
        ([put(TXCTRL, 0xA0E5)], "counted as 3 (-25 dBm)"),
        ([radio(STXCAL)], "STXCAL"),
        ([put(BATTMON, 0x30), get(BATTMON, "ok")], "sees 3 V"),
        ([write(P1IE, CCA), write(P1IE, 0)], "whose edges are not modelled"),
        ([put(SECCTRL0, 7 << 2 | CCM)], "too short for its header and MIC"),
        ([radio(7), store(KEY0, b"k"), *START], "before its crystal was stable"),
    ],
)
def test_a_setting_that_is_not_followed_says_what_happens_instead(simulate, steps, words):
    trace, _ = play(simulate, [*START, *steps, load(b"hello"), radio(STXON), sleep(1000)])
    (text,) = texts(trace)
    assert words in text
