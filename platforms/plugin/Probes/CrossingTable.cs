using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The crossings that one profile remembers. An origin is twice a stack's number, and 1 more just after an interrupt.
internal sealed unsafe class CrossingTable
{
    public CrossingTable()
    {
        crossings.Reserve(MaxCrossings);
        *crossings.First = new Crossing { Key = Crossing.NoKey };
    }

    public void Clear() => (rings, count) = ([], Reserved);

    // The crossing with that key in the ring that `start` is in, or null.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Crossing* Find(Crossing* start, ulong key)
    {
        var each = start;
        while(each->Key != key)
        {
            if((each = Crossing.Linked(each, each->Sibling)) == start)
            {
                return null;
            }
        }
        return each;
    }

    // One of the crossings from there. If there is none, it is a ring by itself that no key matches.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Crossing* Ring(int origin) => crossings.First + (origin < rings.Length ? rings[origin].Latest : 0);

    // It must not be in the table yet, and the table must not be full.
    public void Add(int origin, in Crossing crossing)
    {
        if(origin >= rings.Length)
        {
            Array.Resize(ref rings, 2 * origin + 2);
        }
        ref var ring = ref rings[origin];
        if(ring.Length == LongestRing)
        {
            return;
        }
        var added = crossings.First + count;
        var latest = ring.Length == 0 ? added : crossings.First + ring.Latest;
        *added = crossing with { Sibling = 0 };
        added->Sibling = Crossing.Link(added, Crossing.Linked(latest, latest->Sibling));
        latest->Sibling = Crossing.Link(latest, added);
        ring = ((ushort)count++, (ushort)(ring.Length + 1));
        added->Next = Crossing.Link(added, Ring(2 * crossing.To));
    }

    // Stands in for a crossing that is not in the table. It is in no ring.
    public Crossing* Loose => crossings.First + 1;

    public bool IsFull => count == MaxCrossings;

    private readonly NativeArray<Crossing> crossings = new();
    private (ushort Latest, ushort Length)[] rings = [];
    private int count = Reserved;

    // The one that no key matches, and Loose. The most come to a megabyte.
    private const int Reserved = 2, MaxCrossings = 1 << 15;

    // A handler can return to any instruction. Past this many, ShadowStack is quicker than the ring.
    private const int LongestRing = 200;
}
