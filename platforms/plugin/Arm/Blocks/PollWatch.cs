using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// Watches one pass of what may be a polling loop, from a station until the core is there again.
// A station stands for one situation, so a pass that has left the registers, RAM and the flash cache as it found
// them will repeat to the cycle, for as long as the registers that it read are steady.
internal sealed unsafe class PollWatch(MoteBus bus, byte[] ram, FlashCache cache)
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Begin(int station, bool everyBlock, in RegisterFile r, long now)
    {
        (Station, StopsAtEveryBlock, Began, Passed) = (station, everyBlock, now, 0);
        registers = Unsafe.As<RegisterFile, Snapshot>(ref Unsafe.AsRef(in r));
        (lastLine, fills) = cache == null ? (0, 0) : (cache.LastLine, cache.Tags.Fills);
        context->NextWrite = Log;
        bus.Watch();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void End()
    {
        (Station, StopsAtEveryBlock, bus.SteadyFor) = (0, false, 0);
        context->NextWrite = null;
    }

    // A function that is called from two places in a loop has the same stations at both.
    public bool IsSameCall(in RegisterFile r) => r[ThumbOp.Sp] == registers[ThumbOp.Sp]
        && r[ThumbOp.Lr] == registers[ThumbOp.Lr];

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public bool FindsNoChange(ref RegisterFile r)
    {
        // These two hold what instructions have dropped.
        (r[ThumbOp.Pc], r[ThumbOp.Discard]) = (registers[ThumbOp.Pc], registers[ThumbOp.Discard]);
        return ((ReadOnlySpan<uint>)registers).SequenceEqual(r[..RegisterFile.Used])
            && (cache == null || (lastLine == cache.LastLine && fills == cache.Tags.Fills))
            && RamIsUnchanged();
    }

    // The number of the exit at which the pass began, or 0.
    public int Station;

    // The pass began between two blocks. The core is back there only if each block returns to it.
    public bool StopsAtEveryBlock;

    // The cycle at which it began, and how many other stations it has passed.
    public long Began;
    public int Passed;

    // Undoes the writes, compares, and does them again. Several may have gone to the same bytes, as on a stack.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool RamIsUnchanged()
    {
        var count = (int)(context->NextWrite - Log);
        for(var i = 0; i < count; i++)
        {
            present[i] = Word(Log[i].Offset);
        }
        for(var i = count - 1; i >= 0; i--)
        {
            Word(Log[i].Offset) = Log[i].Old;
        }
        var changes = 0u;
        for(var i = 0; i < count; i++)
        {
            changes |= Word(Log[i].Offset) ^ present[i];
        }
        for(var i = 0; i < count && changes != 0; i++)
        {
            Word(Log[i].Offset) = present[i];
        }
        return changes == 0 && count < BlockContext.MaxWrites;
    }

    private ref uint Word(uint offset) => ref Unsafe.As<byte, uint>(ref ram[offset]);

    private BlockContext.Write* Log => (BlockContext.Write*)&context->WriteLog;

    private readonly BlockContext* context = BlockContext.Shared;
    private readonly uint[] present = new uint[BlockContext.MaxWrites];
    private Snapshot registers;
    private uint lastLine, fills;

    [InlineArray(RegisterFile.Used)]
    private struct Snapshot
    {
        private uint first;
    }
}
