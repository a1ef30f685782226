using System.Buffers.Binary;

namespace Antmicro.Renode.Peripherals.Motewatt;

// What radio chips read in an IEEE 802.15.4 frame (802.15.4-2006, 7.2), and the frames that they make.
public readonly struct MacFrame(byte[] data)
{
    // The frame with its check sequence appended: the ITU-T CRC-16, low bit first.
    public static byte[] WithFcs(ReadOnlySpan<byte> body)
    {
        var crc = Crc(body);
        return [.. body, (byte)crc, (byte)(crc >> 8)];
    }

    public byte[] Acknowledgement(bool framePending = false) =>
        WithFcs([(byte)(Ack | (framePending ? FramePending : 0)), 0, data[SequenceAt]]);

    // The third level of filtering (7.5.6.2), for a device that is not the PAN's coordinator.
    public bool IsFor(ushort pan, ushort shortAddress, ulong longAddress)
    {
        if(data.Length < ShortestBytes || Type > Command)
        {
            return false;
        }
        if(DestinationMode == NoAddress)
        {
            return Type is Beacon or Ack;
        }
        if(DestinationMode == ReservedMode || data.Length < DestinationAt + AddressBytes(DestinationMode) + FcsBytes)
        {
            return false;
        }
        var panMatches = Word(DestinationPanAt) == pan || Word(DestinationPanAt) == Everyone;
        return panMatches && (DestinationMode == ShortAddress
            ? Word(DestinationAt) == shortAddress || Word(DestinationAt) == Everyone
            : BinaryPrimitives.ReadUInt64LittleEndian(data.AsSpan(DestinationAt)) == longAddress);
    }

    public bool FcsIsRight => data.Length >= FcsBytes && Crc(data) == 0;

    public bool WantsAck => data.Length >= ShortestBytes && (data[0] & AckRequest) != 0 && Type is not (Beacon or Ack);

    public int Type => data[0] & FrameType;

    public const int Beacon = 0, Data = 1, Ack = 2, Command = 3;

    private static int Crc(ReadOnlySpan<byte> bytes)
    {
        var crc = 0;
        foreach(var value in bytes)
        {
            crc ^= value;
            for(var bit = 0; bit < 8; bit++)
            {
                crc = crc >> 1 ^ (crc & 1) * ReversedPolynomial;
            }
        }
        return crc;
    }

    private ushort Word(int offset) => BinaryPrimitives.ReadUInt16LittleEndian(data.AsSpan(offset));

    private static int AddressBytes(int mode) => mode == ShortAddress ? 2 : 8;

    private int DestinationMode => Word(0) >> DestinationModeShift & 3;

    private const ushort Everyone = 0xFFFF;
    private const int ReversedPolynomial = 0x8408;
    private const int SequenceAt = 2, DestinationPanAt = 3, DestinationAt = 5, FcsBytes = 2, ShortestBytes = 5;

    // The frame control field, and its addressing modes
    private const int FrameType = 7, FramePending = 1 << 4, AckRequest = 1 << 5, DestinationModeShift = 10;
    private const int NoAddress = 0, ReservedMode = 1, ShortAddress = 2;
}
