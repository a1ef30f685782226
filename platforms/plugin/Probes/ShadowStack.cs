using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Probes.FunctionMap;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The call stack, on any architecture, from three things: the program counter, the stack pointer and the bounds of
// the functions. Reaching a function's first instruction is a call, and reaching the middle of one that is on the
// stack is a return. A function that ends in a jump to another stays on the stack until that one returns.
// Interrupt handlers and threads start paths of their own.
// Its frames lie in a CrossingTable, so it needs MoveOn before anything else.
internal sealed class ShadowStack(Mote mote, FunctionMap functions)
{
    // The phase is open from each call of the function, within the measured run, until it returns.
    public void Watch(int function, Phase phase) => (watched[function], IsWatching) = (phase, true);

    // The core has come to another function, or to a first instruction. Returns whether that counts as a call.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public bool Follow(in Place place, uint sp, bool interrupted)
    {
        Validity = Lasts.Always;
        if(interrupted)
        {
            // One handler may follow another with no return in between.
            PopTo(top.LastHandler is { } last && last.Sp <= sp ? last.Below : top);
            return Push(place, sp, isHandler: true);
        }
        if(top.FirstHandler is { } handler && HasLeft(handler, place, sp))
        {
            PopTo(handler.Below);
            Resume(place, sp);
        }
        if(!place.IsEntry && Find(place.Function, 0) is { } caller && !CallsNameless(caller, sp))
        {
            PopTo(caller);
            return false;
        }
        while(top != empty && top.Sp < sp)
        {
            PopTo(top.Below);
        }
        if(Find(place.Function, sp) is { } same)
        {
            // A jump back to the first instruction, or an interrupt's return to it.
            PopTo(same);
            return false;
        }
        // A function that calls itself stays one path.
        return (top != empty && top.Function == place.Function) || Push(place, sp, isHandler: false);
    }

    // Empties the stack of every thread.
    public void Unwind()
    {
        threads[thread] = top;
        for(var i = 0; i < threads.Count; i++)
        {
            (thread, top) = (i, threads[i]);
            PopTo(empty);
            threads[i] = empty;
        }
    }

    // Copies the stacks of all threads to a table that suits them and has room.
    public void MoveOn()
    {
        threads[thread] = top;
        var frames = new Stack<CallFrame>();
        var kind = new CrossingTable.Kind(functions, string.Join(' ', watched.Keys), IsAlone, mote.FastPaths);
        Table = CrossingTable.For(kind, threads.Sum(each => each?.Depth ?? 0) + 1);
        (empty, wasAlone) = (Table.Empty, IsAlone);
        for(var i = 0; i < threads.Count; i++)
        {
            for(var frame = threads[i]; frame?.Below != null; frame = frame.Below)
            {
                frames.Push(frame);
            }
            threads[i] = empty;
            while(frames.TryPop(out var frame))
            {
                threads[i] = Table.Above(threads[i], frame.Function, frame.Sp, frame.IsHandler);
            }
        }
        top = threads[thread];
    }

    public CrossingTable Table { get; private set; }

    // Of the running thread. Setting it is a short cut through Follow.
    public CallFrame Top
    {
        get => top;
        set => top = value;
    }

    // Whether what the table has is true of these threads no longer.
    public bool MustMoveOn => wasAlone != IsAlone;

    public bool IsWatching { get; private set; }

    // For how long the last Follow would do the same again, and no more than go from one stack to another.
    public Lasts Validity { get; private set; }

    // From one thread to another.
    public long Switches { get; private set; }

    // Always means for every mote that uses the table.
    public enum Lasts { Always, UntilSwitch, Once }

    // Code with no symbol has no first instruction to tell a call by, and the start-up code is often such code too.
    // So coming to it is a return only if the stack is back where it was when that frame last made a call.
    private bool CallsNameless(CallFrame frame, uint sp)
    {
        if(frame.Function != Nameless || frame == top)
        {
            return false;
        }
        var callee = top;
        while(callee.Below != frame)
        {
            callee = callee.Below;
        }
        return sp < callee.Sp;
    }

    // Whether the handler in that frame has returned. The stack that it returns to may lie below its own.
    private bool HasLeft(CallFrame handler, in Place place, uint sp) => sp > handler.Sp || (place.IsEntry
        ? sp + MaxCallerBytes < top.Sp
        : place.Function != Nameless && (Find(place.Function, 0)?.Depth ?? 0) < handler.Depth);

    // A handler may return to another thread. Each has a stack of its own, so it is the one with a frame just
    // above `sp`. That may be another function's, since the interrupt may have come right after a call or a jump.
    private void Resume(in Place place, uint sp)
    {
        threads[thread] = top;
        var before = thread;
        var (nearest, gap) = (-1, uint.MaxValue);
        for(var i = 0; i < threads.Count; i++)
        {
            for(var frame = threads[i]; frame != empty; frame = frame.Below)
            {
                var fits = frame.Sp - sp < MaxCallerBytes || (!place.IsEntry && frame.Function == place.Function);
                if(frame.Sp >= sp && frame.Sp - sp < gap && fits)
                {
                    (nearest, gap) = (i, frame.Sp - sp);
                }
            }
        }
        if(nearest >= 0)
        {
            (thread, top) = (nearest, threads[nearest]);
        }
        else if(threads.Count < MaxThreads)
        {
            (thread, top) = (threads.Count, empty);
            threads.Add(empty);
        }
        else
        {
            PopTo(empty);
        }
        Switches += thread == before ? 0 : 1;
        var lasts = thread != before ? Lasts.Once : IsAlone ? Lasts.Always : Lasts.UntilSwitch;
        Validity = lasts > Validity ? lasts : Validity;
    }

    // Otherwise what Resume does depends on the other threads.
    private bool IsAlone => threads.Count == 1;

    // The innermost frame of the function, or null. With `sp`, only one that was entered with that stack pointer.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private CallFrame Find(int function, uint sp)
    {
        for(var frame = top; frame != empty && (sp == 0 || frame.Sp == sp); frame = frame.Below)
        {
            if(frame.Function == function)
            {
                return frame;
            }
        }
        return null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool Push(in Place place, uint sp, bool isHandler)
    {
        top = Table.Above(top, place.Function, sp, isHandler);
        if(IsWatching)
        {
            MarkPhase(opens: true, place.IsEntry);
        }
        return place.IsEntry;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void PopTo(CallFrame frame)
    {
        for(; IsWatching && top != frame; top = top.Below)
        {
            MarkPhase(opens: false, isCall: false);
        }
        top = frame;
    }

    // The top frame has just been pushed, or is about to be popped.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void MarkPhase(bool opens, bool isCall)
    {
        if(!watched.TryGetValue(top.Function, out var phase))
        {
            return;
        }
        Validity = Lasts.Once;
        var opening = new Opening(thread, top.Depth, phase);
        if(isCall && mote.Power.Run.IsOpen && !phase.IsOpen)
        {
            opened.Add(opening);
            mote.Power.Mark(phase, true);
        }
        else if(!opens && opened.Remove(opening))
        {
            mote.Power.Mark(phase, false);
        }
    }

    private readonly Dictionary<int, Phase> watched = [];
    private readonly List<Opening> opened = [];

    // The top frame of each thread. That of the running one is out of date.
    private readonly List<CallFrame> threads = [null];
    private CallFrame top, empty;
    private bool wasAlone;
    private int thread;

    private const int MaxThreads = 64;

    // A function that starts further than this below every known frame starts a new thread.
    private const uint MaxCallerBytes = 512;

    private sealed record Opening(int Thread, int Depth, Phase Phase);
}
