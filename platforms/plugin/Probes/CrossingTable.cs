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

    // For that many frames, and for the crossings that one step or one new mote needs.
    public bool HasRoom(int frames) => Count + frames <= Capacity && free + 2 <= end;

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
    public Crossing* Add(CallFrame from, in Crossing crossing, CallFrame to)
    {
        if(from.ExitCount == LongestRing)
        {
            return null;
        }
        var added = NewCrossing();
        var before = from.ExitCount++ == 0 ? added : from.Exit;
        *added = crossing with { Sibling = 0 };
        added->Sibling = Crossing.Link(added, Crossing.Linked(before, before->Sibling));
        before->Sibling = Crossing.Link(before, added);
        from.Exit = added;
        added->Next = Crossing.Link(added, to.Exit);
        return added;
    }

    // It is in no ring.
    public Crossing* NewCrossing() => free++;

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
        crossings.Reserve(CrossingsForFrame * capacity + 1);
        free = (Crossing*)((nint)(crossings.First + 1) & -sizeof(Crossing));
        end = free + CrossingsForFrame * capacity;
        none = NewCrossing();
        *none = new() { Key = Crossing.NoKey };
        Empty = Enrol(null, FunctionMap.Nameless, 0, false);
    }

    private CallFrame Enrol(CallFrame below, int function, uint sp, bool isHandler)
    {
        var frame = new CallFrame(Count, below, function, sp, isHandler) { Exit = none };
        frames.Add(frame);
        return frame;
    }

    private readonly Kind kind;
    private readonly List<CallFrame> frames = [];
    private readonly NativeArray<Crossing> crossings = new();

    // Stands for the exits of a stack that has none yet. It is a ring by itself, and no key matches it.
    private readonly Crossing* none;
    private readonly Crossing* end;
    private Crossing* free;

    private static readonly List<CrossingTable> Recent = [];

    private const int MostFrames = 32_768, CrossingsForFrame = 4, MaxRecent = 8;

    // A handler can return to any instruction. Past this many, ShadowStack is quicker than the ring.
    private const int LongestRing = 200;
}
