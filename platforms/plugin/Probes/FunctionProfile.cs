using System.Runtime.CompilerServices;
using System.Text.Json;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Time per power state for each call path, on any architecture. It keeps a shadow call stack from three things:
// the program counter, the stack pointer and the bounds of the functions. Reaching a function's first instruction
// is a call, and reaching the middle of one that is on the stack is a return. A function that ends in a jump to
// another stays on the stack until that one returns. Interrupt handlers and threads start paths of their own.
public sealed class FunctionProfile : IRecordingProbe
{
    // `functions` are in order of address. One with no size reaches to the next.
    public FunctionProfile(Mote mote, AddressRange[] functions)
    {
        (this.mote, run) = (mote, mote.Power.Run);
        starts = [.. functions.Select(function => function.Start)];
        ends = [.. functions.Select((function, i) => Math.Min(
            function.Size == 0 ? uint.MaxValue : function.Start + function.Size,
            i + 1 < starts.Length ? starts[i + 1] : uint.MaxValue))];
        paths = [new CallPath(0, null, Nameless), new CallPath(1, null, Nameless)];
        threads = [frames];
        mote.Resetting += Unwind;
        mote.LostPower += Unwind;
    }

    // The phase is open from each call of the function, within the measured run, until it returns.
    public void Watch(uint address, Phase phase) => watched[address] = phase;

    public void Interrupt() => (interrupted, span) = (true, 0);

    public void Step(uint pc)
    {
        var moved = pc - low >= span || pc == entry;
        if(moved)
        {
            Follow(pc);
        }
        if(moved || run.IsOpen != (charged != null))
        {
            Charge(run.IsOpen ? frames[^1].Path : null);
        }
    }

    // The first two paths are the roots: of the program, and of the interrupt handlers.
    public void Write(Utf8JsonWriter json)
    {
        json.WriteStartObject();
        json.WriteList("paths", paths, (_, path) =>
        {
            json.WriteStartObject();
            json.WriteNumber("parent", path.Parent?.Index ?? -1);
            json.WriteNumber("address", path.Function == Nameless ? -1 : (long)starts[path.Function]);
            json.WriteNumber("calls", path.Calls);
            json.WriteNumber("cycles", path.Own.Cycles);
            json.WriteNumbers("times_ns", path.Own.Times.TrimEnd(0L).ToArray());
            json.WriteEndObject();
        });
        json.WriteEndObject();
    }

    public string Name => "profile";

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Charge(CallPath wanted)
    {
        if(wanted != charged)
        {
            Mark(charged?.Own, false);
            Mark(wanted?.Own, true);
            charged = wanted;
        }
    }

    private void Unwind()
    {
        foreach(var thread in threads)
        {
            frames = thread;
            PopTo(0);
        }
        (span, interrupted) = (0, false);
    }

    private void Follow(uint pc)
    {
        var (function, sp) = (Locate(pc), mote.Core.Sp);
        if(interrupted)
        {
            // One handler may follow another with no return in between.
            var last = frames.FindLastIndex(frame => frame.IsHandler);
            PopTo(last >= 0 && frames[last].Sp <= sp ? last : frames.Count);
            Push(function, sp, pc == entry, isHandler: true);
            interrupted = false;
            return;
        }
        var handler = FirstHandler();
        if(handler >= 0 && HasLeft(handler, function, sp, pc == entry))
        {
            PopTo(handler);
            Resume(function, sp, pc == entry);
        }
        if(pc != entry && Find(function, 0) is var caller and >= 0)
        {
            PopTo(caller + 1);
            return;
        }
        while(frames.Count > 0 && frames[^1].Sp < sp)
        {
            PopTo(frames.Count - 1);
        }
        if(Find(function, sp) is var same and >= 0)
        {
            // A jump back to the first instruction, or an interrupt's return to it.
            PopTo(same + 1);
        }
        else if(frames.Count > 0 && frames[^1].Function == function)
        {
            // A function that calls itself stays one path.
            frames[^1].Path.Calls += run.IsOpen ? 1 : 0;
        }
        else
        {
            Push(function, sp, pc == entry, isHandler: false);
        }
    }

    // The outermost frame that is an interrupt handler's, or -1.
    private int FirstHandler()
    {
        for(var i = 0; i < frames.Count; i++)
        {
            if(frames[i].IsHandler)
            {
                return i;
            }
        }
        return -1;
    }

    // Whether the handler in that frame has returned. The stack that it returns to may lie below its own.
    private bool HasLeft(int handler, int function, uint sp, bool atEntry) =>
        sp > frames[handler].Sp
        || (atEntry ? sp + MaxCallerBytes < frames[^1].Sp : function != Nameless && Find(function, 0) < handler);

    // A handler may return to another thread.
    // Each has a stack of its own, so it is the one with a frame just above `sp`.
    private void Resume(int function, uint sp, bool atEntry)
    {
        var (nearest, gap) = (-1, atEntry ? MaxCallerBytes : uint.MaxValue);
        for(var i = 0; i < threads.Count; i++)
        {
            foreach(var frame in threads[i])
            {
                if(frame.Sp >= sp && frame.Sp - sp < gap && (atEntry || frame.Function == function))
                {
                    (nearest, gap) = (i, frame.Sp - sp);
                }
            }
        }
        if(nearest >= 0)
        {
            frames = threads[nearest];
        }
        else if(threads.Count < MaxThreads)
        {
            threads.Add(frames = []);
        }
        else
        {
            PopTo(0);
        }
    }

    // The function that holds `pc`. It also sets the range within which nothing needs looking up.
    private int Locate(uint pc)
    {
        var index = Array.BinarySearch(starts, pc);
        index = index < 0 ? ~index - 1 : index;
        if(index >= 0 && pc < ends[index])
        {
            (entry, low, span) = (starts[index], starts[index], ends[index] - starts[index]);
            return index;
        }
        (entry, low) = (uint.MaxValue, index < 0 ? 0 : ends[index]);
        span = (index + 1 < starts.Length ? starts[index + 1] : uint.MaxValue) - low;
        return Nameless;
    }

    // The innermost frame of the function, or -1. With `sp`, only one that was entered with that stack pointer.
    private int Find(int function, uint sp)
    {
        var index = frames.Count - 1;
        while(index >= 0 && (sp == 0 || frames[index].Sp == sp))
        {
            if(frames[index].Function == function)
            {
                return index;
            }
            index--;
        }
        return -1;
    }

    private void Push(int function, uint sp, bool isCall, bool isHandler)
    {
        var parent = isHandler ? paths[1] : frames.Count == 0 ? paths[0] : frames[^1].Path;
        if(!parent.Children.TryGetValue(function, out var path))
        {
            // Past these limits a function loses its callers, but never its own time.
            if(parent.Depth >= MaxDepth || paths.Count >= MaxPaths)
            {
                mote.Warn($"has calls more than {MaxDepth} deep, or more than {MaxPaths} call paths. "
                    + "Past that, energy by function leaves out the callers");
                parent = paths[0];
            }
            if(!parent.Children.TryGetValue(function, out path))
            {
                paths.Add(parent.Children[function] = path = new CallPath(paths.Count, parent, function));
            }
        }
        Phase opened = null;
        if(isCall && run.IsOpen)
        {
            path.Calls++;
            opened = watched.GetValueOrDefault(entry) is { IsOpen: false } phase ? phase : null;
            Mark(opened, true);
        }
        frames.Add(new Frame(function, sp, isHandler, path, opened));
    }

    private void PopTo(int count)
    {
        while(frames.Count > count)
        {
            Mark(frames[^1].Opened, false);
            frames.RemoveAt(frames.Count - 1);
        }
    }

    private void Mark(Phase phase, bool open)
    {
        if(phase != null)
        {
            mote.Power.Mark(phase, open);
        }
    }

    private readonly Mote mote;
    private readonly Phase run;
    private readonly uint[] starts, ends;
    private readonly List<CallPath> paths;
    private readonly List<List<Frame>> threads;
    private readonly Dictionary<uint, Phase> watched = [];
    private List<Frame> frames = [];
    private CallPath charged;
    private uint entry, low, span;
    private bool interrupted;

    // In place of a function's index, for code that has no symbol.
    private const int Nameless = -1;
    private const int MaxDepth = 64, MaxPaths = 20_000, MaxThreads = 64;

    // A function that starts further than this below every known frame starts a new thread.
    private const uint MaxCallerBytes = 512;

    private readonly record struct Frame(int Function, uint Sp, bool IsHandler, CallPath Path, Phase Opened);

    private sealed class CallPath(int index, CallPath parent, int function)
    {
        public int Index { get; } = index;

        public CallPath Parent { get; } = parent;

        public int Function { get; } = function;

        public int Depth { get; } = parent == null ? 0 : parent.Depth + 1;

        public Dictionary<int, CallPath> Children { get; } = [];

        // Open while this path's last function runs its own instructions.
        public Phase Own { get; } = new("");

        public long Calls { get; set; }
    }
}
