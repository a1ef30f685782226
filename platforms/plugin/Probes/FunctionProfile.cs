using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Probes.ShadowStack;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Time per power state for each call path, on any architecture. It has to hear only of crossings: instructions that
// are the first of their function, or lie in another one than the instruction before. ShadowStack works out what a
// crossing means, and CrossingTable remembers that. The other parts keep the accounts, and charge loops that are
// skipped.
//
// A core tells it of an instruction once that is sure to be the next to run, with no interrupt or alarm before it.
// It may tell of any instruction, and more than once. It must tell of each crossing, of the first instruction
// after an interrupt, and of the first in each call of Execute. Compiled code tells the Cursor, of crossings alone,
// and the profile must CatchUp before it is told of anything else.
public sealed unsafe partial class FunctionProfile : IRecordingProbe
{
    public FunctionProfile(Mote mote, AddressRange[] functions)
    {
        (this.mote, core, ledger, Functions) = (mote, mote.Core, mote.Power, FunctionMap.Of(functions));
        (accounts, stack) = (new PathAccounts(sums), new ShadowStack(mote, Functions));
        Cursor.LogEnd = ProfileCursor.Log;
        MakeRoomForTurns();
        OpenAccounts();
        TakeTable(new() { Key = Crossing.NoKey });
        mote.Resetting += Unwind;
        mote.LostPower += Unwind;
    }

    // The phase is open from each call of the function, within the measured run, until it returns.
    public void Watch(uint address, Phase phase)
    {
        if(Functions.Locate(address) is { IsEntry: true } place)
        {
            stack.Watch(place.Function, phase);
            stack.Top = stack.Table[Cursor.Latest->To];
            MoveOn(*Cursor.Latest);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Interrupt() => interrupted = 1;

    // Tells of an instruction. The core's Cycles and Sp must be up to date.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Step(uint pc)
    {
        if(interrupted != 0 || !Inside.Holds(pc))
        {
            Arrive(Arrival.KeyOf(pc | interrupted, core.Sp), core.Cycles);
        }
    }

    // The same for a core that has its state at hand.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Step(uint pc, uint sp, long cycles)
    {
        if(interrupted != 0 || !Inside.Holds(pc))
        {
            Arrive(Arrival.KeyOf(pc | interrupted, sp), cycles);
        }
    }

    // Reads what compiled code has logged. That may wait, while MayWait, until the profile is next needed.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void CatchUp()
    {
        if((Cursor.Duties & ProfileCursor.Duty.Logs) != 0)
        {
            ReadLog();
        }
    }

    // Whether nothing that the firmware does can open or close a phase that the profile depends on.
    public bool MayWait
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => !stack.IsWatching && !mote.Pins.ReadsMarkers;
    }

    public FunctionMap Functions { get; }

    // Where the core may go from the last instruction that it told of, with no crossing.
    public AddressRange Inside
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Cursor.Latest->Inside;
    }

    // A core pins it while compiled code runs.
    internal ProfileCursor Cursor;

    // What a crossing sets off may ask the profile to catch up, which must then not read on.
    private void ReadLog()
    {
        var end = Cursor.LogEnd;
        Cursor.LogEnd = ProfileCursor.Log;
        for(var each = ProfileCursor.Log; each != end; each++)
        {
            Arrive(each->Key, each->Cycles);
        }
        Cursor.Duties &= ~ProfileCursor.Duty.Logs;
    }

    // Most crossings follow the same one as last time. Hearing of the latest again changes nothing.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Arrive(ulong key, long cycles)
    {
        var latest = Cursor.Latest;
        if(cycles == Cursor.Since && (uint)key == Arrival.PcOf(latest->Key))
        {
            return;
        }
        var next = Crossing.Linked(latest, latest->Next);
        if(next->Key != key)
        {
            next = Search(key, cycles);
        }
        interrupted = 0;
        Cursor.Cross(next, cycles);
        if(IsInPass)
        {
            Cursor.Note();
        }
    }

    // A phase takes its time from the core, so the core's count is set meanwhile.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private Crossing* Search(ulong key, long cycles)
    {
        var latest = Cursor.Latest;
        var from = stack.Table[latest->To];
        var next = Crossing.Find(from.Exit, key);
        if(next != null)
        {
            latest->Next = Crossing.Link(latest, next);
            return next;
        }
        if(resumed.Key == key && resumedFrom == (from.Number, stack.Switches))
        {
            return Loosen(resumed, stack.Table[resumed.To]);
        }
        (stack.Top, var ahead, core.Cycles) = (from, core.Cycles, cycles);
        next = Follow(key);
        core.Cycles = ahead;
        return next;
    }

    // The long way, which is the only one with the fast paths off.
    private Crossing* Follow(ulong key)
    {
        if(!stack.Table.HasRoom(1))
        {
            MoveOn(*Cursor.Latest);
        }
        var (from, place) = (stack.Top, Functions.Locate(Arrival.PcOf(key)));
        var isCall = stack.Follow(place, Arrival.SpOf(key), interrupted != 0);
        var next = new Crossing { Key = key, Calls = isCall ? 1u : 0, Inside = place.Inside };
        if(stack.MustMoveOn)
        {
            MoveOn(next);
            return Cursor.Latest;
        }
        next.Totals = stack.Top.Number * sizeof(PathTotals);
        var lasts = mote.FastPaths ? stack.Validity : Lasts.Once;
        if(lasts == Lasts.UntilSwitch)
        {
            (resumed, resumedFrom) = (next, (from.Number, stack.Switches));
        }
        var kept = lasts == Lasts.Always ? stack.Table.Add(from, next, stack.Top) : null;
        return kept != null ? kept : Loosen(next, stack.Top);
    }

    // Goes on in another table, as if that crossing had led to the top of `stack` just now.
    private void MoveOn(Crossing latest)
    {
        Leave(0);
        TakeTable(latest);
    }

    private void TakeTable(Crossing latest)
    {
        var before = stack.Table;
        stack.MoveOn();
        if(stack.Table != before)
        {
            accounts.Settle(stack.Table);
            loose = stack.Table.NewCrossing();
        }
        resumed.Key = Crossing.NoKey;
        Cursor.Latest = Loosen(latest, stack.Top);
        EnterAfresh();
    }

    // Holds a crossing that is not in the table, until there is another.
    private Crossing* Loosen(in Crossing crossing, CallFrame to)
    {
        DropPass();
        *loose = crossing with { Totals = to.Number * sizeof(PathTotals), Next = Crossing.Link(loose, to.Exit) };
        return loose;
    }

    private void Unwind()
    {
        CatchUp();
        stack.Top = stack.Table[Cursor.Latest->To];
        stack.Unwind();
        interrupted = 0;
        MoveOn(new() { Key = Crossing.NoKey });
    }

    private readonly Mote mote;
    private readonly MoteCore core;

    // Its top is out of date, but for the long way.
    private readonly ShadowStack stack;

    // This mote's own place in the table, for Loosen.
    private Crossing* loose;

    // The last return from a handler into the same one of several threads, as at each tick of an idle system.
    private Crossing resumed;
    private (int Stack, long Switches) resumedFrom;

    // 1 from an interrupt until its handler's first instruction.
    private uint interrupted;
}
