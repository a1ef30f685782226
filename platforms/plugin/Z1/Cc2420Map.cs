namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2420's commands, registers, fields and RAM, by the names of SWRS041.
public static class Cc2420Map
{
    // The value of the field that `mask` covers.
    public static int Field(int word, int mask) => (word & mask) / (mask & -mask);

    public enum Strobes
    {
        SNOP, SXOSCON, STXCAL, SRXON, STXON, STXONCCA, SRFOFF, SXOSCOFF,
        SFLUSHRX, SFLUSHTX, SACK, SACKPEND, SRXDEC, STXENC, SAES,
    }

    public enum Registers
    {
        MAIN = 0x10, MDMCTRL0, MDMCTRL1, RSSI, SYNCWORD, TXCTRL, RXCTRL0, RXCTRL1,
        FSCTRL = 0x18, SECCTRL0, SECCTRL1, BATTMON, IOCFG0, IOCFG1, MANFIDL, MANFIDH,
        TXFIFO = 0x3E, RXFIFO,
    }

    // From MAIN on, in the rows of Registers.
    public static ReadOnlySpan<int> ResetValues =>
    [
        0xF800, 0x0AE2, 0x0000, 0xE080, 0xA70F, 0xA0FF, 0x12E5, 0x0A56,
        0x4165, 0x03C4, 0x0000, 0x0040, 0x0040, 0x0000, 0x233D, 0x3000,
    ];

    // The status byte.
    public const int XOSC16M_STABLE = 0x40, TX_UNDERFLOW = 0x20, ENC_BUSY = 0x10, TX_ACTIVE = 0x08;
    public const int LOCK = 0x04, RSSI_VALID = 0x02;

    // MAIN
    public const int RESETn = 0x8000;

    // MDMCTRL0
    public const int ADR_DECODE = 0x0800, AUTOCRC = 0x0020, AUTOACK = 0x0010;

    // MDMCTRL1
    public const int TX_MODE = 0x000C, RX_MODE = 0x0003;

    // RSSI. A level in dBm is the field's signed value plus RSSI_OFFSET.
    public const int CCA_THR = 0xFF00, RSSI_OFFSET = -45;

    // TXCTRL
    public const int PA_LEVEL = 0x001F;

    // FSCTRL
    public const int FREQ = 0x03FF;

    // SECCTRL0
    public const int SEC_SAKEYSEL = 0x0080, SEC_MODE = 0x0003;

    // IOCFG0
    public const int FIFO_POLARITY = 0x0400, FIFOP_POLARITY = 0x0200, FIFOP_THR = 0x007F;

    // IOCFG1, and what CCAMUX can choose.
    public const int CCAMUX = 0x001F, CCAMUX_XOSC16M_STABLE = 24;

    // A frame's first byte, and the last of one that was received.
    public const int FRAME_LENGTH = 0x7F, CRC_OK = 0x80;

    // Addresses in RAM. The TXFIFO is at 0.
    public const int KEY0 = 0x100, SABUF = 0x120, KEY1 = 0x130;
    public const int IEEEADR = 0x160, PANID = 0x168, SHORTADR = 0x16A;
    public const int RamSize = 0x180, FifoSize = 128;
}
