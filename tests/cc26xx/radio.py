"""Scripts that drive the RF core. The layouts of its commands are from TI's headers."""

import struct

from cc26xx.script import Script

CMDR, CMDSTA, HARDWARE_FLAGS, FLAGS, RADIO_TIMER = 0x60041000, 0x60041004, 0x60041008, 0x60041010, 0x40043004
ABORT, STOP, GET_RSSI = (command << 16 | 1 for command in (0x0401, 0x0402, 0x0403))
LONG_ADDRESS = 0x00124B0000000002
SEND_US = 3000
NOW, NEVER, ABSOLUTE, SINCE_START, EVEN_IF_PAST = 0, 1, 2, 4, 0x80

# Contiki's: busy on energy with correlation, or on a sync word.
USUAL_CCA = (0x6F, -90)


class Radio(Script):
    """Boots the RF core, with its timer counting from when the RTC was zero."""

    def __init__(self, board="cc2650", *, crystal=True):
        super().__init__(board)
        if crystal:
            self.write(0x40091010, 1).write(0x400CA040, 1).rom(0, 14)
        self.rom(14, 5, 1).wait_for(0x4008219C, 1).write(0x60040000, 0x7FF)
        self.run(self.operation(0x080A, "2xI", 0))

    def operation(self, command, layout="", *fields, at_us=None, then=0, rule=1):
        trigger = (0, 0) if at_us is None else (4 * at_us, 2)
        return self.place(struct.pack(f"<HHIIBB{layout}", command, 0, then, *trigger, rule, *fields))

    def ring(self, command):
        return self.write(CMDR, command).wait_for(CMDSTA, 0xFF)

    def run(self, operation):
        return self.ring(operation).wait_for(operation, 0x0C00 << 16)

    def queue(self, count, capacity, prefix_bytes=1):
        """A ring of entries, which are kept in `entries`."""
        first, size = self.next_address, 8 + capacity
        self.entries = [
            self.place(
                struct.pack(
                    f"<IBBH{capacity}x", first + (i + 1) % count * size, 0, prefix_bytes << 2, capacity
                )
            )
            for i in range(count)
        ]
        return self.place(struct.pack("<II", first, 0))


class Ieee(Radio):
    def __init__(self, **options):
        super().__init__(**options)
        self.run(self.operation(0x0802, "BxHHI", 1, 0, 0x3161, 0))

    def listen(
        self,
        *,
        channel=26,
        entries=2,
        end_us=None,
        past=0,
        filtering=0x0207,
        types=0xFF,
        cca=USUAL_CCA,
        sources=(0, 0, 0, 0),
    ):
        """With the filter and acknowledgements on, and RSSI, quality and a timestamp behind each frame."""
        self.counters = self.place(bytes(16))
        end = (NEVER, 0) if end_us is None else (ABSOLUTE | past, 4 * end_us)
        output = (channel, 0xB1, self.queue(entries, 60), self.counters)
        own = (LONG_ADDRESS, 2, 0xABCD)
        self.receiver = self.operation(
            0x2801, "BBIIHBBbxBBIIQHH3xBI", *output, filtering, types, *cca, *sources, *own, *end
        )
        return self.ring(self.receiver)

    def sending(self, frame, **options):
        return self.operation(0x2C01, "BBII", 0, len(frame), self.place(frame), 0, **options)

    def assess(self):
        """Answers with the RSSI in the upper half of a word, and then with the verdicts."""
        request = self.place(struct.pack("<H6x", 0x2403))
        return self.ring(request).read(request, request + 4)


def to_long_address(address=LONG_ADDRESS):
    return struct.pack("<HBHQQ", 0xDC61, 5, 0xABCD, address, 1) + bytes(range(19))


def sender(*frames, **options):
    radio = Ieee().listen(**options)
    for i, frame in enumerate(frames, 1):
        radio.until(i * SEND_US).run(radio.sending(frame))
    return radio.until((len(frames) + 1) * SEND_US)


def status(answer):
    return answer >> 16


class Ieee802154g(Radio):
    """50 kbit/s with 3 bytes each of preamble and sync word, and a 16-bit header that chooses the CRC."""

    def __init__(self):
        super().__init__("cc1310")
        tune = self.operation(0x0803, "HH6x", 863, 0x2000)
        fields = (0x321, 0x8000 << 8 | 15, 0x24, 3, 0xE098, 0, 0xA73F)
        self.ring(self.operation(0x3807, "HIBBHHH9x", *fields, then=tune, rule=2)).wait_for(
            tune, 0x0400 << 16
        )

    def send(self, payload, crc_bytes):
        packet = struct.pack("<H", len(payload) + crc_bytes | (crc_bytes == 2) << 12) + payload
        return self.run(self.operation(0x3803, "BBH6xII", 8, 16, len(packet), 0x55904E, self.place(packet)))

    def listen(self):
        fields = (0x0E, 0xE3, 0x55904E, 125, 0xB << 11 | 16, -4, 1, self.queue(1, 40, prefix_bytes=2), 0)
        self.receiver = self.operation(0x3804, "BBI4xHH2xbB8xII", *fields)
        return self.ring(self.receiver)
