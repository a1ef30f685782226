using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Of one call path in one power state. Its time is that of its cycles, and OtherPs.
[StructLayout(LayoutKind.Explicit)]
internal struct PathTotals
{
    [FieldOffset(CyclesAt)] public long Cycles;
    [FieldOffset(CallsAt)] public long Calls;

    // Such as sleep.
    [FieldOffset(16)] public long OtherPs;

    public const int CyclesAt = 0, CallsAt = 8;
}
