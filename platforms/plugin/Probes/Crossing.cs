using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// What ShadowStack did when the core came from one stack to an instruction, so that it need not work that out again.
// The crossings from one stack make a ring. Links count bytes from the crossing itself, which keeps it small.
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct Crossing
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Crossing* Linked(Crossing* from, int link) => (Crossing*)((byte*)from + link);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int Link(Crossing* from, Crossing* to) => (int)((byte*)to - (byte*)from);

    // The instruction and the stack pointer, as Arrival has them.
    [FieldOffset(KeyAt)] public ulong Key;

    // The crossing that followed this one last time, and the next in this one's ring.
    [FieldOffset(NextAt)] public int Next;
    [FieldOffset(SiblingAt)] public int Sibling;

    // Where the totals of the path that it leads to lie in a row of PathAccounts, in bytes. And 1 for a call.
    [FieldOffset(TotalsAt)] public int Totals;
    [FieldOffset(CallsAt)] public ushort Calls;

    // The number of the stack that it leads to, and where the core may go from here with no crossing.
    [FieldOffset(22)] public ushort To;
    [FieldOffset(24)] public AddressRange Inside;

    public const int KeyAt = 0, NextAt = 8, SiblingAt = 12, TotalsAt = 16, CallsAt = 20;
    public const ulong NoKey = ulong.MaxValue;
}
