using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxPropLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// What a receive command in proprietary mode makes of a packet's first bytes: its length and its address.
public readonly struct Cc26xxPropHeader(Cc26xxRfStruct operation, bool isAdvanced, byte[] data)
{
    public int Bytes => isAdvanced
        ? (int)(operation[RxAdv.numHdrBits] + 7) / 8
        : operation.Has(PktConf.bVarLen) ? 1 : 0;

    public bool HasLength => operation.Has(isAdvanced ? RxAdv.numLenBits : PktConf.bVarLen);

    // The bytes between the header and the checksum, as the length field gives them.
    public long Length => isAdvanced
        ? Field(operation[RxAdv.lenPos], operation[RxAdv.numLenBits]) + (sbyte)operation[RxAdv.lenOffset]
        : data.FirstOrDefault();

    // The length of every packet if there is no length field. Zero means any.
    public uint MaxLength => operation[isAdvanced ? RxAdv.maxPktLen : Rx.maxPktLen];

    // How many bytes must come before the address can be checked.
    public int AddressEnd => Bytes + (!isAdvanced ? 1 : IsInHeader ? 0 : (int)operation[RxAdv.addrSize]);

    // The place of the packet's address among the command's, 0 if it checks none, or null for another node's.
    public uint? AddressIndex(uint syncWordId)
    {
        if(!isAdvanced)
        {
            return operation.Has(PktConf.bChkAddress) ? IndexOfByte() : 0;
        }
        var (count, size) = (operation[RxAdv.numAddr], operation[RxAdv.addrSize]);
        if(count == 0 || size == 0)
        {
            return 0;
        }
        var (address, bits) = IsInHeader ? (Field(operation[RxAdv.addrPos], size), size) : AfterHeader(syncWordId);
        // The list's entries have 1, 2, 4 or 8 bytes.
        var entryBytes = (int)System.Numerics.BitOperations.RoundUpToPowerOf2((bits + 7) / 8);
        var list = operation.Follow(RxAdv.pAddr).Bytes(count * (uint)entryBytes);
        var index = list.Chunk(entryBytes).Select(Number).ToList().IndexOf(address);
        return index >= 0 && data.Length >= AddressEnd ? (uint)index : null;
    }

    // A second address of 0xFF lets in 0x00 as well.
    private uint? IndexOfByte()
    {
        if(data.Length < AddressEnd)
        {
            return null;
        }
        var (address, second) = (data[Bytes], operation[Rx.address1]);
        return address == operation[Rx.address0] ? 0
            : address == second || (address == 0 && second == byte.MaxValue) ? 1
            : null;
    }

    // The number of the sync word may stand above the address, as one more bit.
    private (long Address, uint Bits) AfterHeader(uint syncWordId)
    {
        var size = (int)operation[RxAdv.addrSize];
        var address = Number(data.Skip(Bytes).Take(size));
        return operation.Has(RxAdv.addrPos)
            ? (address | (long)syncWordId << 8 * size, 8 * (uint)size + 1)
            : (address, 8 * (uint)size);
    }

    private long Field(uint position, uint bits) => Number(data.Take(Bytes)) >> (int)position & (1L << (int)bits) - 1;

    // Low byte first.
    private static long Number(IEnumerable<byte> bytes) => bytes.Reverse().Aggregate(0L, (sum, low) => sum << 8 | low);

    private bool IsInHeader => operation.Has(RxAdv.addrType);
}
