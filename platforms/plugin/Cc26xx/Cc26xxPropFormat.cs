using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxPropLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// How a set-up command in proprietary mode puts packets on the air: the rate, the preamble, the sync word's length,
// the coding and the checksum.
public sealed class Cc26xxPropFormat
{
    public Cc26xxPropFormat(Mote mote, Cc26xxRfStruct setup)
    {
        var bitsPerSecond = 24e6 * setup[Setup.rateWord] / (setup[Setup.preScale] << 20);
        var isProprietary = setup[Cc26xxCommonLayouts.RadioOp.protocol] == Proprietary;
        if(!isProprietary || !double.IsNormal(bitsPerSecond) || setup.Has(Setup.fecMode))
        {
            throw new MoteFault("set up its radio in a way that is not modelled; "
                + "the CC1310 has proprietary mode with plain binary FSK");
        }
        (whitening, syncBits) = (setup[Setup.whitenMode], setup[Setup.nSwBits]);
        coding = whitening << 2 | setup[Setup.bitOrderAndPolarity];
        var preambleBytes = setup[Setup.nPreamBytes];
        if(preambleBytes == FourBits || syncBits % 8 != 0)
        {
            mote.Warn("set a preamble or a sync word that is not a whole number of bytes. It is rounded up, "
                + "so each frame is on the air for a few bits too long");
        }
        PreambleBytes = preambleBytes == FourBits ? 1 : (int)preambleBytes;
        Phy = Unconfigured with
        {
            ByteTime = (long)Math.Round(8 * Ps.Second / bitsPerSecond),
            SyncBytes = PreambleBytes + (int)(syncBits + 7) / 8,
            SpareBytes = Unconfigured.SpareBytes + Math.Max(0, PreambleBytes - PreambleNeeded),
        };
    }

    // What a sender and a receiver must agree on.
    public object Signature(uint syncWord) => (Phy.ByteTime, coding, syncBits, syncWord & (1ul << (int)syncBits) - 1);

    // Some whitening modes have IEEE 802.15.4g's 32-bit checksum. In others, a bit of that standard's header chooses.
    public int CrcBytes(byte[] data) =>
        whitening < Crc32 || (HasDynamicCrc && data.Length > 1 && (data[1] & FcsType) != 0) ? 2 : 4;

    // Polynomial 0x8005 or 0x04C11DB7 from all ones, high bit first. It is never compared with a real chip's.
    public static byte[] Checksum(byte[] body, int bytes)
    {
        var (crc, polynomial) = bytes == 4 ? (uint.MaxValue, 0x04C11DB7u) : (0xFFFF0000, 0x80050000);
        foreach(var value in body)
        {
            crc ^= (uint)value << 24;
            for(var bit = 0; bit < 8; bit++)
            {
                crc = crc << 1 ^ (crc >> 31) * polynomial;
            }
        }
        return [.. Enumerable.Range(0, bytes).Select(i => (byte)(crc >> 24 - 8 * i))];
    }

    public Phy Phy { get; }

    public int PreambleBytes { get; }

    public bool HasDynamicCrc => whitening >= DynamicCrc;

    public static readonly Phy Unconfigured = new(40 * Ps.Microsecond, 8, 0, Cc26xxTimes.ProprietaryTurnaround);

    private readonly uint whitening, coding, syncBits;

    private const uint Proprietary = 3, FourBits = 31;

    // Assumed: a receiver may miss all but this many bytes of a longer preamble.
    private const int PreambleNeeded = 4;

    // The first of the whitening modes with each checksum, and the bit in the second byte of 802.15.4g's header.
    private const uint Crc32 = 4, DynamicCrc = 6, FcsType = 1 << 4;
}
