using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Antmicro.Renode.Peripherals.Motes.Arm.Situation;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The wait states of flash, for code and data alike. Flash is read in lines of 8 bytes, and a buffer holds the last.
// Behind it the CC26xx has a cache of 4 ways and 256 sets, as CMEmu's authors found it on a CC2650. That has tags for
// the first `Lines` lines of the address space. The CC2538 has the buffer alone, and can read one line ahead.
internal sealed unsafe class FlashCache(uint start, uint bytes, int flashWaitStates, bool readsAhead = false)
{
    public void Configure(bool cache, bool lineBuffer, bool prefetch)
    {
        if(cache != IsOn)
        {
            Invalidate();
        }
        // The cache has a line buffer of its own, which cannot be turned off.
        Mode = (cache ? Modes.Caches : 0) | (cache || lineBuffer ? Modes.Buffers : 0)
            | (prefetch ? Modes.Prefetches : 0);
        LastLine = Buffers ? LastLine : NoLine;
    }

    public void Invalidate()
    {
        MemoryMarshal.CreateSpan(ref Tags.Filled[0], Sets).Clear();
        MemoryMarshal.CreateSpan(ref Tags.Cached[0], Lines).Clear();
        LastLine = NoLine;
    }

    // For a read whose address phase ends in `cycle`. The ROM and GPRAM, outside the flash, have no wait states.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int WaitStates(uint address, long cycle) =>
        address / LineBytes == LastLine && Log == null ? 0 : Read(address / LineBytes, cycle);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static uint LastFetched(in Situation situation) =>
        (situation.Pc + (uint)situation.FetchAddress - 4) / LineBytes;

    public Modes Mode { get; private set; }

    public ref uint LastLine => ref Tags.LastLine;

    // The cycle in which the latest miss writes its tag.
    public long TagWrite;

    public State Tags = new() { LastLine = NoLine, Victims = 0x34 };

    // Unless it is null, each read of flash is added to it.
    public List<Reading> Log;

    public const uint LineBytes = 8, VictimTaps = 0xB8;
    public const int Lines = 128 * 1024 / 8, Sets = 256, Ways = 4;

    // `Last` is the line that was read before. `Waited` says that the tag had not been looked up ahead of time.
    public readonly record struct Reading(uint Line, uint Last, bool WasCached, bool Waited);

    // What compiled code uses too. BlockRoutines has its form of Fill.
    public struct State
    {
        public uint LastLine, Fills;

        // An 8-bit linear-feedback shift register, whose two low bits choose the way to replace.
        public uint Victims;

        // The line in each way, how many ways of each set are in use, and the same by line, which is quicker to ask.
        public fixed ushort Ways[Sets * FlashCache.Ways];
        public fixed byte Filled[Sets];
        public fixed bool Cached[Lines];
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private int Read(uint line, long cycle)
    {
        if(line - firstLine >= lineCount)
        {
            return 0;
        }
        // With prefetch, the next line's tag is looked up ahead of time, except while a new tag is being written.
        var lookUp = line == LastLine + 1 && (Mode & Modes.Prefetches) != 0 && cycle != TagWrite ? 0 : 1;
        Log?.Add(new Reading(line, LastLine, IsOn && Tags.Cached[line], lookUp != 0));
        if(line == LastLine)
        {
            return 0;
        }
        var isReadAhead = readsAhead && line == LastLine + 1 && (Mode & Modes.Prefetches) != 0;
        LastLine = Buffers ? line : NoLine;
        if(!IsOn)
        {
            return isReadAhead ? 0 : flashWaitStates;
        }
        if(Tags.Cached[line])
        {
            return lookUp;
        }
        Fill(line, movesOn: lookUp != 0);
        TagWrite = cycle + 1 + lookUp + flashWaitStates + 2;
        return lookUp + flashWaitStates;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Fill(uint line, bool movesOn)
    {
        var set = line % Sets;
        var full = Tags.Filled[set] == Ways;
        ref var way = ref Tags.Ways[set * Ways + (full ? Tags.Victims % Ways : Tags.Filled[set]++)];
        if(full)
        {
            Tags.Cached[way] = false;
        }
        (way, Tags.Cached[line]) = ((ushort)line, true);
        Tags.Fills++;
        if(movesOn)
        {
            var feedback = (uint)BitOperations.PopCount(Tags.Victims & VictimTaps) & 1;
            Tags.Victims = (byte)(Tags.Victims << 1 | feedback);
        }
    }

    private bool IsOn => (Mode & Modes.Caches) != 0;

    private bool Buffers => (Mode & Modes.Buffers) != 0;

    private readonly uint firstLine = start / LineBytes, lineCount = bytes / LineBytes;

    private const uint NoLine = 0x7FFFFFFF;
}
