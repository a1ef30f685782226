using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc2538.Cc2538RadioRegisters;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// What the radio makes of a frame's header: whether the frame is for this node, and whether its sender is in the
// source address table, which decides the pending bit of the acknowledgement.
public sealed class Cc2538FrameFilter(Cc2538RadioRegisters registers)
{
    // How many bytes, with the length, the filter needs: up to the destination address, or else the source's PAN.
    public static int BytesNeeded(byte[] frame) => Field(Control(frame), FCF.DESTINATION_MODE) switch
    {
        FCF.SHORT_ADDRESS => 8,
        FCF.EXTENDED_ADDRESS => 14,
        _ => Has(Control(frame), FCF.SOURCE_MODE) ? 6 : 4,
    };

    public bool Accepts(byte[] frame)
    {
        var mac = new MacFrame(frame);
        var newestVersion = Field(registers[Registers.FRMFILT0], FRMFILT0.MAX_FRAME_VERSION);
        return Has(registers[Registers.FRMFILT1], FRMFILT1.ACCEPT_FT_0_BEACON << mac.Type)
            && Field(Control(frame), FCF.VERSION) <= newestVersion
            && IsForThisNode(frame, mac);
    }

    // Sets SRCRESMASK and SRCRESINDEX for a frame that was accepted, and returns the flags of RFIRQF0 to raise.
    public uint MatchSource(byte[] frame)
    {
        if(!Has(registers[Registers.SRCMATCH], SRCMATCH.SRC_MATCH_EN))
        {
            registers[Registers.SRCRESINDEX] = (byte)SRCRESINDEX.NO_MATCH;
            return 0;
        }
        var (source, payloadAt) = Source(frame);
        var extended = source.Length == ExtendedEntryBytes;
        var matches = Matches(source, extended ? Registers.SRCEXTEN0 : Registers.SRCSHORTEN0);
        var pendingFor = registers.Number(extended ? Registers.SRCEXTPENDEN0 : Registers.SRCSHORTPENDEN0, 3);
        var isDataRequest = new MacFrame(frame).Type == MacFrame.Command
            && payloadAt < frame.Length && frame[payloadAt] == DataRequest;
        var pending = Has(matches, (uint)pendingFor) && Has(registers[Registers.SRCMATCH], SRCMATCH.AUTOPEND)
            && (isDataRequest || !Has(registers[Registers.SRCMATCH], SRCMATCH.PEND_DATAREQ_ONLY));
        var entry = uint.TrailingZeroCount(matches) / (extended ? 2u : 1);
        registers[Registers.SRCRESINDEX] = (byte)(matches == 0
            ? SRCRESINDEX.NO_MATCH
            : entry | Flag(extended, SRCRESINDEX.EXTENDED) | Flag(pending, SRCRESINDEX.PENDING));
        for(var i = 0; i < 3; i++)
        {
            registers[Registers.SRCRESMASK0 + 4 * (uint)i] = (byte)ByteOf(extended ? 3 * matches : matches, i);
        }
        return RFIRQF0.SRC_MATCH_DONE | Flag(matches != 0, RFIRQF0.SRC_MATCH_FOUND);
    }

    private static uint Control(byte[] frame) => BitConverter.ToUInt16(frame);

    private static int AddressBytes(uint mode) => mode switch
    {
        FCF.SHORT_ADDRESS => 2,
        FCF.EXTENDED_ADDRESS => 8,
        _ => 0,
    };

    // The sender as the table holds it, which is a PAN with a short address or an extended address alone.
    private static (byte[] Source, int PayloadAt) Source(byte[] frame)
    {
        var destination = AddressBytes(Field(Control(frame), FCF.DESTINATION_MODE));
        var source = AddressBytes(Field(Control(frame), FCF.SOURCE_MODE));
        var sharesPan = destination > 0 && Has(Control(frame), FCF.PAN_ID_COMPRESSION);
        var afterDestination = FirstPanAt + (destination > 0 ? 2 + destination : 0);
        var (panAt, at) = sharesPan ? (FirstPanAt, afterDestination) : (afterDestination, afterDestination + 2);
        var end = at + source;
        byte[] entry = source == 0 || end > frame.Length ? []
            : source == ExtendedEntryBytes ? frame[at..end]
            : [frame[panAt], frame[panAt + 1], .. frame[at..end]];
        return (entry, end);
    }

    // The third level of filtering (IEEE 802.15.4-2006, 7.5.6.2).
    private bool IsForThisNode(byte[] frame, MacFrame mac)
    {
        var pan = (ushort)registers.Number(Registers.PAN_ID0, 2);
        if(Has(Control(frame), FCF.DESTINATION_MODE) || mac.Type is MacFrame.Ack or > MacFrame.Command)
        {
            var address = (ushort)registers.Number(Registers.SHORT_ADDR0, 2);
            return mac.IsFor(pan, address, registers.Number(Registers.EXT_ADDR0, 8));
        }
        if(Source(frame).Source.Length == 0)
        {
            return false;
        }
        var fromThisPan = BitConverter.ToUInt16(frame, FirstPanAt) == pan;
        return mac.Type == MacFrame.Beacon
            ? fromThisPan || pan == AnyPan
            : fromThisPan && Has(registers[Registers.FRMFILT0], FRMFILT0.PAN_COORDINATOR);
    }

    // One bit for each four bytes of the table, set where an enabled entry begins that equals `source`.
    private uint Matches(byte[] source, Registers enables)
    {
        var matches = 0u;
        var wanted = Enumerable.Reverse(source).Aggregate(0ul, (number, next) => number << 8 | next);
        for(var at = 0; source.Length > 0 && at < TableBytes; at += source.Length)
        {
            var entry = registers.Number(Registers.SOURCE_TABLE + 4 * (uint)at, source.Length);
            matches |= Flag(entry == wanted, 1u << at / 4);
        }
        return matches & (uint)registers.Number(enables, 3);
    }

    private const int FirstPanAt = 3, TableBytes = 96, ExtendedEntryBytes = 8;
    private const int AnyPan = 0xFFFF, DataRequest = 0x04;

    // The frame control field of IEEE 802.15.4.
    private static class FCF
    {
        public const uint PAN_ID_COMPRESSION = 1 << 6;
        public const uint DESTINATION_MODE = 3 << 10;
        public const uint VERSION = 3 << 12;
        public const uint SOURCE_MODE = 3 << 14;
        public const uint SHORT_ADDRESS = 2;
        public const uint EXTENDED_ADDRESS = 3;
    }
}
