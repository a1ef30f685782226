using System.Numerics;
using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The wait states of the CC26xx's flash, for code and data alike, as CMEmu's authors found them on a CC2650.
// Flash is read in lines of 8 bytes. A buffer holds the last line, and behind it is a cache of 4 ways and 256 sets.
internal sealed class FlashCache
{
    public void Configure(bool cache, bool lineBuffer, bool prefetch)
    {
        if(cache != isOn)
        {
            Invalidate();
        }
        // The cache has a line buffer of its own, which cannot be turned off.
        (isOn, buffers) = (cache, cache || lineBuffer);
        lastLine = buffers ? lastLine : NoLine;
        linesAhead = prefetch ? 1u : 0;
    }

    public void Invalidate()
    {
        cached = default;
        Array.Clear(filled);
        lastLine = NoLine;
    }

    // For a read whose address phase ends in `cycle`. The ROM and GPRAM, beyond the flash, have no wait states.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int WaitStates(uint address, long cycle)
    {
        var line = address / LineBytes;
        if(line == lastLine || line >= Lines)
        {
            return 0;
        }
        // With prefetch, the next line's tag is looked up ahead of time, except while a new tag is being written.
        var lookUp = line == lastLine + linesAhead && cycle != tagWrite ? 0 : 1;
        lastLine = line;
        return cached[(int)line] ? lookUp : Miss(line, lookUp, cycle);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private int Miss(uint line, int lookUp, long cycle)
    {
        if(!isOn)
        {
            lastLine = buffers ? line : NoLine;
            return FlashWaitStates;
        }
        var set = line % Sets;
        var full = filled[set] == Ways;
        ref var way = ref ways[set * Ways + (full ? victims % Ways : filled[set]++)];
        if(full)
        {
            cached[way] = false;
        }
        (way, cached[(int)line]) = ((ushort)line, true);
        if(lookUp != 0)
        {
            var feedback = (uint)BitOperations.PopCount(victims & VictimTaps) & 1;
            victims = (byte)(victims << 1 | feedback);
        }
        tagWrite = cycle + 1 + lookUp + FlashWaitStates + 2;
        return lookUp + FlashWaitStates;
    }

    // The line in each way, how many ways of each set are in use, and the same again by line, which is quicker to ask.
    private readonly ushort[] ways = new ushort[Sets * Ways];
    private readonly byte[] filled = new byte[Sets];
    private LineFlags cached;
    private uint lastLine = NoLine, linesAhead;
    private long tagWrite;
    private bool isOn, buffers;

    // An 8-bit linear-feedback shift register, whose two low bits choose the way to replace.
    private uint victims = 0x34;

    private const uint LineBytes = 8, NoLine = 0x7FFFFFFF, VictimTaps = 0xB8;
    private const int Lines = 128 * 1024 / 8, Sets = 256, Ways = 4, FlashWaitStates = 2;

    [InlineArray(Lines)]
    private struct LineFlags
    {
        private bool first;
    }
}
