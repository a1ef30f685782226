using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// A mote's instructions, each decoded at its first use. Code in flash is kept until Forget hears of a write, in pages
// that all motes with the same bytes there share. Code elsewhere is compared with memory each time.
// `natives` are the addresses of the functions that the host implements. Imm has a native's index.
internal sealed class ThumbCode(MoteBus bus, MoteBus.Region flash, uint[] natives)
{
    // The instruction at `address`, or an undecoded one if At has to find it.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref ThumbOp Known(uint address)
    {
        var (index, all) = ((address - flashStart) / 2, pages);
        return ref index / PageOps < (uint)all.Length && all[index / PageOps] is { } page
            ? ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(page), index % PageOps)
            : ref undecoded;
    }

    // The same for the instruction after `op`.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ref ThumbOp After(ref ThumbOp op) => ref Unsafe.Add(ref op, (nuint)op.Size / 2);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref ThumbOp At(uint address)
    {
        ref var op = ref Known(address);
        return ref op.Kind != OpKind.Undecoded ? ref op : ref Find(address);
    }

    // Those bytes of flash have been written. An instruction that holds one may begin a halfword earlier.
    public void Forget(uint address, int size)
    {
        var offset = address - flashStart;
        pages[(Math.Max(offset, 2) - 2) / PageBytes] = pages[(offset + size - 1) / PageBytes] = null;
    }

    private ref ThumbOp Find(uint address)
    {
        var index = (address - flashStart) / 2;
        ref var op = ref index / PageOps < pages.Length
            ? ref (pages[index / PageOps] ??= Page(index / PageOps))[index % PageOps]
            : ref OutsideFlash(address);
        if(op.Kind == OpKind.Native)
        {
            return ref op;
        }
        var encoding = Halfword(address);
        encoding = ThumbDecoder.IsWide(encoding) ? encoding << 16 | Halfword(address + 2) : encoding;
        if(op.Kind == OpKind.Undecoded || op.Encoding != encoding)
        {
            op = new ThumbDecoder(address, encoding).Decode();
        }
        return ref op;
    }

    private ThumbOp[] Page(uint number)
    {
        var (address, offset) = (flashStart + number * PageBytes, (int)(number * PageBytes));
        var bytes = flash.Bytes.AsSpan(offset, Math.Min((int)PageBytes + 2, flash.Bytes.Length - offset));
        if(Array.Exists(natives, native => native - address < PageBytes))
        {
            return Blank(address, PageOps);
        }
        if(Shared.Count == MostShared)
        {
            Shared.Clear();
        }
        var key = $"{address}:{Convert.ToHexString(bytes)}";
        return Shared.GetValueOrDefault(key) ?? (Shared[key] = Blank(address, PageOps));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref ThumbOp OutsideFlash(uint address)
    {
        ref var known = ref recent[address / 2 % RecentOps];
        if(known.Address != address || known.Ops == null)
        {
            known = (address, elsewhere.GetValueOrDefault(address) ?? (elsewhere[address] = Blank(address, 1)));
        }
        return ref known.Ops[0];
    }

    // Nothing in it is decoded but the natives.
    private ThumbOp[] Blank(uint address, uint length)
    {
        var ops = new ThumbOp[length + Margin];
        for(var index = 0u; index < natives.Length; index++)
        {
            if((natives[index] - address) / 2 is var place && place < length)
            {
                ops[place] = new ThumbOp { Kind = OpKind.Native, Size = 2, Condition = ThumbOp.Always, Imm = index };
            }
        }
        return ops;
    }

    private uint Halfword(uint address) => bus.Find(address, 2)?.Bytes != null
        ? bus.Read(address, 2)
        : throw new MoteFault($"jumped to address 0x{address:X}, where there is no code");

    private readonly uint flashStart = flash.Start;
    private readonly ThumbOp[][] pages = new ThumbOp[flash.Size / PageBytes][];
    private readonly Dictionary<uint, ThumbOp[]> elsewhere = [];
    private readonly (uint Address, ThumbOp[] Ops)[] recent = new (uint, ThumbOp[])[RecentOps];
    private ThumbOp undecoded;

    // By a page's address and bytes.
    private static readonly Dictionary<string, ThumbOp[]> Shared = [];

    // One for each halfword. Every array ends in a margin that stays undecoded, so After never leaves it.
    private const uint PageOps = 128, Margin = 2, PageBytes = 2 * PageOps;
    private const int RecentOps = 64, MostShared = 2048;
}
