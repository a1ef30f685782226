using System.Buffers.Binary;

namespace Antmicro.Renode.Peripherals.Motes.Radio;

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
        return IsAddressedTo(pan, shortAddress, longAddress);
    }

    // For a frame that has a destination: whether that is this device, or everyone.
    public bool IsAddressedTo(ushort pan, ushort shortAddress, ulong longAddress)
    {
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

    // Its addressing modes are valid, and it is long enough for the addresses that they announce.
    // The properties below are for such frames, but for Source, which is null for any other.
    public bool HasWholeHeader => data.Length >= ShortestBytes
        && DestinationMode != ReservedMode
        && SourceMode != ReservedMode
        && data.Length >= HeaderBytes + FcsBytes;

    public int Version => Word(0) >> VersionShift & 3;

    public int ReservedBits => Word(0) >> ReservedShift & 7;

    public byte Sequence => data[SequenceAt];

    public bool HasFramePending => (data[0] & FramePending) != 0;

    public bool HasDestination => DestinationMode != NoAddress;

    public bool IsBroadcast => DestinationMode == ShortAddress && Word(DestinationAt) == Everyone;

    public bool IsDataRequest => Type == Command && data.ElementAtOrDefault(PayloadAt) == DataRequest;

    public (ushort Pan, ulong Address, bool IsShort)? Source
    {
        get
        {
            if(!HasWholeHeader || SourceMode == NoAddress)
            {
                return null;
            }
            var pan = Word(HasSourcePan ? SourceAt - PanBytes : DestinationPanAt);
            return SourceMode == ShortAddress
                ? (pan, Word(SourceAt), true)
                : (pan, BinaryPrimitives.ReadUInt64LittleEndian(data.AsSpan(SourceAt)), false);
        }
    }

    public const ushort Everyone = 0xFFFF;
    public const int Beacon = 0, Data = 1, Ack = 2, Command = 3;

    private static int Crc(ReadOnlySpan<byte> bytes)
    {
        var crc = 0;
        foreach(var value in bytes)
        {
            crc = crc >> 8 ^ CrcOfByte[(byte)(crc ^ value)];
        }
        return crc;
    }

    private static int ShiftEightBits(int crc)
    {
        for(var bit = 0; bit < 8; bit++)
        {
            crc = crc >> 1 ^ (crc & 1) * ReversedPolynomial;
        }
        return crc;
    }

    private static readonly int[] CrcOfByte = [.. Enumerable.Range(0, 256).Select(ShiftEightBits)];

    private ushort Word(int offset) => BinaryPrimitives.ReadUInt16LittleEndian(data.AsSpan(offset));

    private static int AddressBytes(int mode) => mode == NoAddress ? 0 : mode == ShortAddress ? 2 : 8;

    private int DestinationMode => Word(0) >> DestinationModeShift & 3;

    private int SourceMode => Word(0) >> SourceModeShift & 3;

    private bool HasSourcePan => SourceMode != NoAddress && !(HasDestination && (data[0] & PanIdCompression) != 0);

    private int SourceAt => (HasDestination ? DestinationAt + AddressBytes(DestinationMode) : DestinationPanAt)
        + (HasSourcePan ? PanBytes : 0);

    private int HeaderBytes => SourceAt + AddressBytes(SourceMode);

    // The auxiliary security header's length depends on its key identifier mode (7.6.2).
    private int PayloadAt => HeaderBytes
        + ((data[0] & SecurityEnabled) == 0 ? 0 : SecurityBytes[data[HeaderBytes] >> KeyIdModeShift & 3]);

    private static ReadOnlySpan<byte> SecurityBytes => [5, 6, 10, 14];

    private const int ReversedPolynomial = 0x8408, PanBytes = 2, KeyIdModeShift = 3, DataRequest = 4;
    private const int SequenceAt = 2, DestinationPanAt = 3, DestinationAt = 5, FcsBytes = 2, ShortestBytes = 5;

    // The frame control field, and its addressing modes
    private const int FrameType = 7, SecurityEnabled = 1 << 3, FramePending = 1 << 4, AckRequest = 1 << 5;
    private const int PanIdCompression = 1 << 6;
    private const int ReservedShift = 7, DestinationModeShift = 10, VersionShift = 12, SourceModeShift = 14;
    private const int NoAddress = 0, ReservedMode = 1, ShortAddress = 2;
}
