using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Probes;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// The blocks of one firmware. All the motes that run it share them, in this run and in later ones.
internal sealed class BlockCache
{
    // Null if this host cannot run blocks. `natives` are those that stand in for code.
    public static BlockCache For(Chip chip, byte[] flash, uint[] natives)
    {
        Recent.RemoveAll(known => known.IsFull);
        var cache = Recent.FindLast(known =>
            known.chip == chip && known.natives.SequenceEqual(natives) && known.Image.Admit(flash));
        if(cache == null && CodeMemory.Reserve(CodeBytes) is { } memory)
        {
            cache = new BlockCache(chip, flash, natives, memory);
        }
        if(cache != null)
        {
            Recent.Remove(cache);
            Recent.Add(cache);
            Recent.RemoveRange(0, Math.Max(0, Recent.Count - MaxRecent));
        }
        return cache;
    }

    // Counts one more arrival at that address, and returns whether there have been enough to look for a block.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Warm(uint pc)
    {
        ref var arrivals = ref heat[pc / 2 % HeatSlots];
        return arrivals == Hot || ++arrivals == Hot;
    }

    // The block that starts there. It is new, and has no code, at the first call.
    public Block At(in Situation situation)
    {
        var index = SlotOf(situation);
        return slots[index] ?? Add(index, new Block(situation));
    }

    public bool HasCodeAt(in Situation situation) => slots[SlotOf(situation)] is { Code: not 0 };

    public CodeImage Image { get; }

    public BlockCompiler Compiler { get; }

    // How much more often than at first a block must run before it is compiled. Each pattern of misses in a flash
    // cache is a block of its own, and a long run would otherwise go on compiling ones that it seldom meets.
    public int Reluctance => Compiler.BlockCount / 8192 * (Compiler.BlockCount / 8192);

    // Its motes are to move to a new cache.
    public bool IsFull => Compiler.IsFull || count > MaxBlocks;

    // All but the flash that compiled code takes as given. `Functions` is null with no profile.
    public sealed record Chip(uint FlashStart, int FlashBytes, int RamBytes, bool HasFlashCache,
        int RegisterWaitStates, uint Entry, FunctionMap Functions);

    private BlockCache(Chip chip, byte[] flash, uint[] natives, CodeMemory memory)
    {
        (this.chip, this.natives, Image) = (chip, natives, new CodeImage(flash));
        Compiler = new BlockCompiler(this, chip, memory);
    }

    // The table has open addressing, and is at most half full.
    private int SlotOf(in Situation situation)
    {
        var index = situation.Hash;
        while(slots[index &= slots.Length - 1] is { } block && !block.Start.Is(situation))
        {
            index++;
        }
        return index;
    }

    private Block Add(int index, Block added)
    {
        slots[index] = added;
        if(++count > slots.Length / 2)
        {
            var old = slots;
            (slots, count) = (new Block[4 * old.Length], 0);
            foreach(var block in old)
            {
                if(block != null)
                {
                    Add(SlotOf(block.Start), block);
                }
            }
        }
        return added;
    }

    private readonly Chip chip;
    private readonly uint[] natives;
    private readonly byte[] heat = new byte[HeatSlots];
    private Block[] slots = new Block[1024];
    private int count;

    private static readonly List<BlockCache> Recent = [];

    private const int CodeBytes = 16 << 20, MaxBlocks = 200_000, MaxRecent = 6, Hot = 8;
    private const uint HeatSlots = 1 << 16;
}
