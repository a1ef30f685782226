using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Of one call stack in one power state. Its time is that of its cycles, and OtherPs.
[StructLayout(LayoutKind.Explicit)]
internal struct PathTotals
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Add(long cycles, long otherPs)
    {
        Cycles += cycles;
        OtherPs += otherPs;
    }

    [FieldOffset(CyclesAt)] public long Cycles;
    [FieldOffset(CallsAt)] public long Calls;

    // Such as sleep.
    [FieldOffset(16)] public long OtherPs;

    public const int CyclesAt = 0, CallsAt = 8;
}
