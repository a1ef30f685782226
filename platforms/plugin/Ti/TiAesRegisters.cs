namespace Antmicro.Renode.Peripherals.Motes.Ti;

// The AES engine's registers and their bits, with the names of TI's hw_crypto.h.
internal static class TiAesRegisters
{
    public enum Registers : uint
    {
        DMACH0CTL = 0x000,
        DMACH0EXTADDR = 0x004,
        DMACH0LEN = 0x00C,
        DMASTAT = 0x018,
        DMASWRESET = 0x01C,
        DMACH1CTL = 0x020,
        DMACH1EXTADDR = 0x024,
        DMACH1LEN = 0x02C,
        DMABUSCFG = 0x078,
        KEYWRITEAREA = 0x400,
        KEYWRITTENAREA = 0x404,
        KEYSIZE = 0x408,
        KEYREADAREA = 0x40C,
        AESKEY2 = 0x500,
        AESKEY3 = 0x510,
        AESIV0 = 0x540,
        AESIV3 = 0x54C,
        AESCTL = 0x550,
        AESDATALEN0 = 0x554,
        AESDATALEN1 = 0x558,
        AESAUTHLEN = 0x55C,
        AESTAGOUT0 = 0x570,
        AESTAGOUT3 = 0x57C,
        ALGSEL = 0x700,
        DMAPROTCTL = 0x704,
        SWRESET = 0x740,
        IRQTYPE = 0x780,
        IRQEN = 0x784,
        IRQCLR = 0x788,
        IRQSET = 0x78C,
        IRQSTAT = 0x790,
    }

    public static class DMACHCTL
    {
        public const uint EN = 1 << 0;
    }

    public static class DMACHLEN
    {
        public const uint LEN = 0xFFFF;
    }

    public static class DMASTAT
    {
        public const uint CH0_ACTIVE = 1 << 0;
        public const uint CH1_ACTIVE = 1 << 1;
        public const uint PORT_ERR = 1 << 17;
    }

    public static class DMABUSCFG
    {
        public const uint AHB_MST1_BIGEND = 1 << 8;
        public const uint AT_RESET = 0x2400;
    }

    public static class KEYWRITEAREA
    {
        public const uint RAM_AREAS = 0xFF;
    }

    public static class KEYSIZE
    {
        public const uint SIZE = 3;
        public const uint SIZE_128_BIT = 1;
    }

    public static class KEYREADAREA
    {
        public const uint RAM_AREA = 0xF;
        public const uint NO_RAM = 8;
        public const uint BUSY = 1u << 31;
    }

    public static class AESCTL
    {
        public const uint OUTPUT_RDY = 1 << 0;
        public const uint INPUT_RDY = 1 << 1;
        public const uint DIR = 1 << 2;
        public const uint KEY_SIZE = 3 << 3;
        public const uint CBC = 1 << 5;
        public const uint CTR = 1 << 6;
        public const uint CTR_WIDTH = 3 << 7;
        public const uint CBC_MAC = 1 << 15;
        public const uint GCM = 3 << 16;
        public const uint CCM = 1 << 18;
        public const uint CCM_L = 7 << 19;
        public const uint CCM_M = 7 << 22;
        public const uint SAVE_CONTEXT = 1 << 29;
        public const uint SAVED_CONTEXT_RDY = 1 << 30;
        public const uint CONTEXT_RDY = 1u << 31;
    }

    public static class ALGSEL
    {
        public const uint KEY_STORE = 1 << 0;
        public const uint AES = 1 << 1;
        public const uint HASH = 1 << 2;
        public const uint TAG = 1u << 31;
    }

    // DMASWRESET has the same bit.
    public static class SWRESET
    {
        public const uint RESET = 1 << 0;
    }

    public static class IRQTYPE
    {
        public const uint LEVEL = 1 << 0;
    }

    // IRQEN, IRQCLR and IRQSET have the same bits.
    public static class IRQSTAT
    {
        public const uint RESULT_AVAIL = 1 << 0;
        public const uint DMA_IN_DONE = 1 << 1;
        public const uint OUTPUTS = RESULT_AVAIL | DMA_IN_DONE;
        public const uint KEY_ST_RD_ERR = 1 << 29;
        public const uint KEY_ST_WR_ERR = 1 << 30;
        public const uint DMA_BUS_ERR = 1u << 31;
    }
}
