using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The call stacks that a firmware has had, and the crossings between them. Motes share a table, in this run and in
// the next few, so it is learnt once and stays in the host's caches. Nothing is ever taken out of one. When it is
// full, each mote moves to a new one as soon as it needs room.
internal sealed unsafe class CrossingTable
{
    // One with room for that many more frames.
    public static CrossingTable For(Kind kind, int frames)
    {
        var known = Recent.Find(table => table.kind == kind);
        var table = known?.HasRoom(frames) == true ? known : new(kind, Math.Max(MostFrames, 2 * frames));
        Recent.Remove(known);
        Recent.Add(table);
        Recent.RemoveRange(0, Math.Max(0, Recent.Count - MaxRecent));
        return table;
    }

    // For that many frames and one crossing.
    public bool HasRoom(int frames) => Count + frames <= Capacity && free + frames + MostExits <= end;

    // The frame is new at its first use.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public CallFrame Above(CallFrame below, int function, uint sp, bool isHandler)
    {
        var frame = below.LastAbove;
        while(frame != null && (frame.Function != function || frame.Sp != sp || frame.IsHandler != isHandler))
        {
            frame = frame.Sibling;
        }
        return frame ?? (below.LastAbove = Enrol(below, function, sp, isHandler));
    }

    // It must not be in the table yet. Returns where it is now, or null if the stack has too many exits.
    public Crossing* Add(CallFrame from, in Crossing crossing)
    {
        var length = from.Mask / Crossing.Bytes + 1;
        if(2 * from.ExitCount >= MostExits)
        {
            return null;
        }
        var isHomeTaken = from.Exits[(crossing.Tag & from.Mask) / Crossing.Bytes].Tag != Crossing.NoTag;
        if(isHomeTaken && length < Math.Min(SlotsForExit * from.ExitCount, MostExits))
        {
            var old = new ReadOnlySpan<Crossing>(from.Exits, length);
            GiveSlots(from, 2 * length);
            foreach(ref readonly var each in old)
            {
                if(each.Tag != Crossing.NoTag)
                {
                    Put(from, each);
                }
            }
        }
        from.ExitCount++;
        return Put(from, crossing);
    }

    public CallFrame this[int number] => frames[number];

    // The stack with nothing on it.
    public CallFrame Empty { get; }

    public int Count => frames.Count;

    // Count never gets higher.
    public int Capacity { get; }

    // All that decides what is in a table: the functions, those of them that mark phases, whether there is only one
    // thread, and whether crossings are remembered at all.
    public sealed record Kind(FunctionMap Functions, string Watched, bool IsAlone, bool Remembers);

    private CrossingTable(Kind kind, int capacity)
    {
        (this.kind, Capacity) = (kind, capacity);
        slots.Reserve(SlotsForFrame * capacity + 1);
        free = (Crossing*)((nint)(slots.First + 1) & -Crossing.Bytes);
        end = free + SlotsForFrame * capacity;
        Empty = Enrol(null, FunctionMap.Nameless, 0, false);
    }

    private CallFrame Enrol(CallFrame below, int function, uint sp, bool isHandler)
    {
        var frame = new CallFrame(Count, below, function, sp, isHandler);
        frames.Add(frame);
        GiveSlots(frame, 1);
        return frame;
    }

    private void GiveSlots(CallFrame frame, int length)
    {
        frame.Exits = free;
        frame.Mask = (ushort)((length - 1) * Crossing.Bytes);
        for(; length > 0; length--)
        {
            free++->Tag = Crossing.NoTag;
        }
    }

    private static Crossing* Put(CallFrame from, in Crossing crossing)
    {
        var slot = Crossing.SlotFor(crossing.Tag, crossing.Sp, from.Exits, from.Mask);
        *slot = crossing;
        return slot;
    }

    private readonly Kind kind;
    private readonly List<CallFrame> frames = [];
    private readonly NativeArray<Crossing> slots = new();
    private readonly Crossing* end;
    private Crossing* free;

    private static readonly List<CrossingTable> Recent = [];

    private const int MostFrames = 32_768, SlotsForFrame = 8, MaxRecent = 8;

    // Exits get more slots while two of them want the same one, up to these limits. A handler can return to any
    // instruction, so a stack may have more exits than are worth remembering.
    private const int SlotsForExit = 2, MostExits = 1024;
}
