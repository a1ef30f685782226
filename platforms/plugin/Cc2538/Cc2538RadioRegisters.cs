namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The RF core's registers. Each is a byte at a multiple of four, and this holds those that software sets.
public sealed class Cc2538RadioRegisters
{
    public void Reset()
    {
        Array.Clear(bytes);
        foreach(var (register, value) in ResetValues)
        {
            this[register] = value;
        }
    }

    // A number that is spread over several registers, low byte first.
    public ulong Number(Registers first, int count)
    {
        var number = 0ul;
        for(var i = count - 1; i >= 0; i--)
        {
            number = number << 8 | bytes[(int)first / 4 + i];
        }
        return number;
    }

    // Whether it only holds a setting. Those that tune the analogue parts have no effect.
    public static bool IsSetting(Registers register) => register
        is (>= Registers.SOURCE_TABLE and <= Registers.SHORT_ADDR1)
        or (>= Registers.FRMFILT0 and <= Registers.FRMCTRL1)
        or (>= Registers.FREQTUNE and <= Registers.TXCTRL)
        or (>= Registers.FIFOPCTRL and <= Registers.CCACTRL1)
        or (>= Registers.RFIRQM0 and <= Registers.RFERRM)
        or (>= Registers.MDMCTRL0 and <= Registers.PTEST1)
        or Registers.CSPCTRL or (>= Registers.CSPX and <= Registers.CSPT)
        or (>= Registers.RFC_OBS_CTRL0 and <= Registers.RFC_OBS_CTRL2)
        or Registers.TXFILTCFG;

    public ref byte this[Registers register] => ref bytes[(int)register / 4];

    // The output that TXPOWER gives, by TI's table of recommended settings; between two, the lower.
    public int TxDbm => Array.Find(PowerLevels, level => this[Registers.TXPOWER] >= level.Setting).Dbm;

    public bool TxPowerIsListed => Array.Exists(PowerLevels, level => this[Registers.TXPOWER] == level.Setting);

    // IEEE 802.15.4's channel 11 is at FREQCTRL 11, and the next ones are 5 MHz apart.
    public int Channel => 11 + (this[Registers.FREQCTRL] - 11) / 5;

    public bool IsOnChannel => (this[Registers.FREQCTRL] - 11) % 5 == 0;

    public int Megahertz => 2394 + this[Registers.FREQCTRL];

    public enum Registers : uint
    {
        // The FIFOs' memories, the RX FIFO's first.
        TXFIFO = 0x200,
        SOURCE_TABLE = 0x400,
        SRCRESMASK0 = 0x580,
        SRCRESINDEX = 0x58C,
        SRCEXTPENDEN0 = 0x590,
        SRCSHORTPENDEN0 = 0x59C,
        EXT_ADDR0 = 0x5A8,
        PAN_ID0 = 0x5C8,
        SHORT_ADDR0 = 0x5D0,
        SHORT_ADDR1 = 0x5D4,
        FRMFILT0 = 0x600,
        FRMFILT1 = 0x604,
        SRCMATCH = 0x608,
        SRCSHORTEN0 = 0x60C,
        SRCEXTEN0 = 0x618,
        FRMCTRL0 = 0x624,
        FRMCTRL1 = 0x628,
        RXENABLE = 0x62C,
        RXMASKSET = 0x630,
        RXMASKCLR = 0x634,
        FREQTUNE = 0x638,
        FREQCTRL = 0x63C,
        TXPOWER = 0x640,
        TXCTRL = 0x644,
        FSMSTAT0 = 0x648,
        FSMSTAT1 = 0x64C,
        FIFOPCTRL = 0x650,
        FSMCTRL = 0x654,
        CCACTRL0 = 0x658,
        CCACTRL1 = 0x65C,
        RSSI = 0x660,
        RSSISTAT = 0x664,
        RXFIRST = 0x668,
        RXFIFOCNT = 0x66C,
        TXFIFOCNT = 0x670,
        RFIRQM0 = 0x68C,
        RFIRQM1 = 0x690,
        RFERRM = 0x694,
        RFRND = 0x69C,
        MDMCTRL0 = 0x6A0,
        MDMTEST1 = 0x6E4,
        PTEST1 = 0x6FC,
        CSPCTRL = 0x780,
        CSPSTAT = 0x784,
        CSPX = 0x788,
        CSPY = 0x78C,
        CSPZ = 0x790,
        CSPT = 0x794,
        RFC_OBS_CTRL0 = 0x7AC,
        RFC_OBS_CTRL2 = 0x7B4,
        TXFILTCFG = 0x7E8,
        MTCSPCFG = 0x800,
        RFDATA = 0x828,
        RFERRF = 0x82C,
        RFIRQF1 = 0x830,
        RFIRQF0 = 0x834,
        RFST = 0x838,
    }

    public static class SRCRESINDEX
    {
        public const uint NO_MATCH = 0x3F;
        public const uint EXTENDED = 1 << 5;
        public const uint PENDING = 1 << 6;
    }

    public static class FRMFILT0
    {
        public const uint FRAME_FILTER_EN = 1 << 0;
        public const uint PAN_COORDINATOR = 1 << 1;
        public const uint MAX_FRAME_VERSION = 3 << 2;
        public const uint FCF_RESERVED_MASK = 7 << 4;
    }

    public static class FRMFILT1
    {
        public const uint MODIFY_FT_FILTER = 3 << 1;
        public const uint ACCEPT_FT_0_BEACON = 1 << 3;
        public const uint ACCEPT_FT_4TO7_RESERVED = 1 << 7;
    }

    public static class SRCMATCH
    {
        public const uint SRC_MATCH_EN = 1 << 0;
        public const uint AUTOPEND = 1 << 1;
        public const uint PEND_DATAREQ_ONLY = 1 << 2;
    }

    public static class FRMCTRL0
    {
        public const uint TX_MODE = 3;
        public const uint RX_MODE = 3 << 2;
        public const uint RX_MODE_NO_SEARCH = 3 << 2;
        public const uint ENERGY_SCAN = 1 << 4;
        public const uint AUTOACK = 1 << 5;
        public const uint AUTOCRC = 1 << 6;
        public const uint APPEND_DATA_MODE = 1 << 7;
    }

    public static class FRMCTRL1
    {
        public const uint SET_RXENMASK_ON_TX = 1 << 0;
        public const uint IGNORE_TX_UNDERF = 1 << 1;
        public const uint PENDING_OR = 1 << 2;
    }

    // The bits that strobes set.
    public static class RXENABLE
    {
        public const uint SRXMASKBITSET = 1 << 5;
        public const uint STXON = 1 << 6;
        public const uint SRXON = 1 << 7;
    }

    public static class FSMSTAT0
    {
        public const uint CAL_RUNNING = 1 << 6;
        public const uint CAL_DONE = 1 << 7;
    }

    public static class FSMSTAT1
    {
        public const uint RX_ACTIVE = 1 << 0;
        public const uint TX_ACTIVE = 1 << 1;
        public const uint LOCK_STATUS = 1 << 2;
        public const uint SAMPLED_CCA = 1 << 3;
        public const uint CCA = 1 << 4;
        public const uint SFD = 1 << 5;
        public const uint FIFOP = 1 << 6;
        public const uint FIFO = 1 << 7;
    }

    public static class FSMCTRL
    {
        public const uint RX2RX_TIME_OFF = 1 << 0;
        public const uint SLOTTED_ACK = 1 << 1;
    }

    public static class CCACTRL0
    {
        public const uint AT_RESET = 0xE0;
    }

    public static class CCACTRL1
    {
        public const uint CCA_HYST = 7;
        public const uint CCA_MODE = 3 << 3;
    }

    public static class MDMCTRL0
    {
        public const uint PREAMBLE_LENGTH = 0xF << 1;
    }

    public static class MDMTEST1
    {
        public const uint LOOPBACK_EN = 1 << 0;
        public const uint MOD_IF = 1 << 4;
    }

    public static class PTEST1
    {
        public const uint PD_OVERRIDE = 1 << 3;
    }

    public static class CSPT
    {
        public const uint NO_LIMIT = 0xFF;
    }

    public static class CSPCTRL
    {
        public const uint MCU_CTRL = 1 << 0;
    }

    public static class CSPSTAT
    {
        public const uint CSP_RUNNING = 1 << 5;
    }

    public static class RFERRF
    {
        public const uint RXABO = 1 << 1;
        public const uint RXOVERF = 1 << 2;
        public const uint RXUNDERF = 1 << 3;
        public const uint TXOVERF = 1 << 4;
        public const uint TXUNDERF = 1 << 5;
        public const uint STROBEERR = 1 << 6;
    }

    public static class RFIRQF1
    {
        public const uint TXACKDONE = 1 << 0;
        public const uint TXDONE = 1 << 1;
        public const uint RFIDLE = 1 << 2;
        public const uint CSP_MANINT = 1 << 3;
        public const uint CSP_STOP = 1 << 4;
        public const uint CSP_WAIT = 1 << 5;
    }

    public static class RFIRQF0
    {
        public const uint SFD = 1 << 1;
        public const uint FIFOP = 1 << 2;
        public const uint SRC_MATCH_DONE = 1 << 3;
        public const uint SRC_MATCH_FOUND = 1 << 4;
        public const uint FRAME_ACCEPTED = 1 << 5;
        public const uint RXPKTDONE = 1 << 6;
        public const uint RXMASKZERO = 1 << 7;
    }

    private readonly byte[] bytes = new byte[(int)Registers.RFST / 4];

    private static readonly (Registers, byte)[] ResetValues =
    [
        (Registers.FRMFILT0, 0x0D),
        (Registers.FRMFILT1, 0x78),
        (Registers.SRCMATCH, 0x07),
        (Registers.FRMCTRL0, 0x40),
        (Registers.FRMCTRL1, 0x01),
        (Registers.FREQTUNE, 0x0F),
        (Registers.FREQCTRL, 0x0B),
        (Registers.TXPOWER, 0xF5),
        (Registers.FIFOPCTRL, 0x40),
        (Registers.FSMCTRL, 0x01),
        (Registers.CCACTRL0, (byte)CCACTRL0.AT_RESET),
        (Registers.CCACTRL1, 0x1A),
        (Registers.MDMCTRL0, 0x85),
        (Registers.CSPT, (byte)CSPT.NO_LIMIT),
    ];

    private static readonly (int Setting, int Dbm)[] PowerLevels =
    [
        (0xFF, 7), (0xED, 5), (0xD5, 3), (0xC5, 1), (0xB6, 0), (0xB0, -1), (0xA1, -3),
        (0x91, -5), (0x88, -7), (0x72, -9), (0x62, -11), (0x58, -13), (0x42, -15), (0x00, -24),
    ];
}
