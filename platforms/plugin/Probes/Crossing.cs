using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// What ShadowStack did when a core came from one stack to an instruction, so that none need work that out again.
// The crossings from one stack make a ring. Links count bytes from the crossing itself, which keeps it small.
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct Crossing
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Crossing* Linked(Crossing* from, int link) => (Crossing*)((byte*)from + link);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int Link(Crossing* from, Crossing* to) => (int)((byte*)to - (byte*)from);

    // The crossing with that key in the ring that `start` is in, or null.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Crossing* Find(Crossing* start, ulong key)
    {
        var each = start;
        while(each->Key != key)
        {
            if((each = Linked(each, each->Sibling)) == start)
            {
                return null;
            }
        }
        return each;
    }

    // The number of the stack that it leads to.
    public readonly int To => Totals / sizeof(PathTotals);

    // As Arrival has it.
    [FieldOffset(KeyAt)] public ulong Key;

    // The crossing that followed this one last time, and the next in this one's ring.
    [FieldOffset(NextAt)] public int Next;
    [FieldOffset(SiblingAt)] public int Sibling;

    // Where the totals of the stack that it leads to lie in a row of PathAccounts, in bytes. And 1 for a call.
    [FieldOffset(TotalsAt)] public int Totals;
    [FieldOffset(CallsAt)] public uint Calls;

    // Where the core may go from here with no crossing.
    [FieldOffset(24)] public AddressRange Inside;

    public const int KeyAt = 0, NextAt = 8, SiblingAt = 12, TotalsAt = 16, CallsAt = 20;
    public const ulong NoKey = ulong.MaxValue;
}
