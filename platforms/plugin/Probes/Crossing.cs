using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// What ShadowStack did when a core came from one stack to an instruction, so that none need work that out again.
// The crossings from one stack are its exits, which make a small hash table by the instruction's address.
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct Crossing
{
    // The slot that holds that crossing, or else the first free one where it may go. Null if there is neither.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Crossing* SlotFor(uint tag, uint sp, Crossing* exits, uint mask)
    {
        var (home, at) = (tag & mask, tag & mask);
        do
        {
            var slot = (Crossing*)((byte*)exits + at);
            if((slot->Tag == tag && slot->Sp == sp) || slot->Tag == NoTag)
            {
                return slot;
            }
        }
        while((at = at + Bytes & mask) != home);
        return null;
    }

    public void LeadTo(CallFrame frame)
    {
        (Totals, Mask) = (frame.Number * sizeof(PathTotals), frame.Mask);
        Exits = frame.Exits;
    }

    // The number of the stack that it leads to.
    public readonly int To => Totals / sizeof(PathTotals);

    // As Arrival has them. A free slot has NoTag.
    [FieldOffset(TagAt)] public uint Tag;
    [FieldOffset(SpAt)] public uint Sp;

    // Those of the stack that it leads to, and the bits of a tag that choose among them. They may have moved since, to
    // get more room. What stayed behind is still true, but not complete.
    [FieldOffset(ExitsAt)] public Crossing* Exits;
    [FieldOffset(MaskAt)] public ushort Mask;

    // Where that stack's totals lie in a row of PathAccounts, in bytes. And 1 for a call.
    [FieldOffset(TotalsAt)] public int Totals;
    [FieldOffset(CallsAt)] public ushort Calls;

    // Where the core may go from here with no crossing.
    [FieldOffset(24)] public AddressRange Inside;

    public const int TagAt = 0, SpAt = 4, ExitsAt = 8, TotalsAt = 16, MaskAt = 20, CallsAt = 22, Bytes = 32;
    public const uint NoTag = uint.MaxValue;
}
