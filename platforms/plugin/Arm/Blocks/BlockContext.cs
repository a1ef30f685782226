using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Probes;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// What the core and compiled code tell each other, besides the registers. Cores take turns on one thread, and leave
// nothing here between their turns, so there is only one.
internal unsafe struct BlockContext
{
    public static readonly BlockContext* Shared = (BlockContext*)NativeMemory.AllocZeroed((nuint)sizeof(BlockContext));

    public byte* Ram, Flash, Locks;
    public RegisterFile* Registers;
    public FlashCache.State* Tags;
    public uint StackFloor, StackSpan;
    public Masking Masking;

    // Of the latest access to the bus.
    public uint Address;

    // The cycle by which execute must be free, and the first in which it is, counted from that one.
    public long Limit, Time;

    // Null with no profile.
    public ProfileCursor* Cursor;

    // The end of WriteLog, or null unless a loop is being watched.
    public Write* NextWrite;

    // The flash line of a load from a table.
    public uint TableLine;

    public HeldRegisters Held;
    public Writes WriteLog;

    // Compiled code returns within this many cycles. No two instructions in a row take none, so the profile's log
    // has room for their crossings.
    public const int MaxCycles = 2048, MaxWrites = 96;

    // Four bytes of RAM as they were before a store.
    public readonly record struct Write(uint Offset, uint Old);

    [InlineArray(MaxWrites)]
    public struct Writes
    {
        private Write first;
    }
}
