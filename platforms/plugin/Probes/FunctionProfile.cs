using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Time per power state for each call path, on any architecture. It has to hear only of crossings: instructions that
// are the first of their function, or lie in another one than the instruction before. ShadowStack works out what a
// crossing means, and CrossingTable remembers that. The other parts keep the accounts, and charge loops that are
// skipped.
//
// A core tells it of an instruction once that is sure to be the next to run, with no interrupt or alarm before it.
// It may tell of any instruction, and more than once. It must tell of each crossing, of the first instruction
// after an interrupt, and of the first in each call of Execute. Compiled code tells the Cursor, and the profile must
// CatchUp before it is told of anything else.
public sealed unsafe partial class FunctionProfile : IRecordingProbe
{
    public FunctionProfile(Mote mote, AddressRange[] functions)
    {
        (this.mote, core, ledger, Functions) = (mote, mote.Core, mote.Power, FunctionMap.Of(functions));
        paths = new CallPaths(mote);
        stack = new ShadowStack(mote, paths);
        cursors.Lengthen(1);
        Cursor = cursors.First;
        Cursor->LogEnd = ProfileCursor.Log;
        OpenAccounts();
        Loosen(new() { Key = Crossing.NoKey, To = (ushort)stack.Number });
        mote.Resetting += Unwind;
        mote.LostPower += Unwind;
    }

    // The phase is open from each call of the function, within the measured run, until it returns.
    public void Watch(uint address, Phase phase)
    {
        if(Functions.Locate(address) is { IsEntry: true } place)
        {
            stack.Watch(place.Function, phase);
            stack.Number = Cursor->Latest->To;
            ClearTable(*Cursor->Latest);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Interrupt()
    {
        interrupted = 1;
        Loosen(*Cursor->Latest);
        Cursor->Latest->Key = Crossing.NoKey;
        Cursor->Latest->Inside = default;
    }

    // Tells of an instruction. The core's Cycles and Sp must be up to date.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Step(uint pc)
    {
        if(!Inside.Holds(pc))
        {
            Arrive(pc, core.Sp, core.Cycles);
        }
    }

    // The same for a core that has its state at hand.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Step(uint pc, uint sp, long cycles)
    {
        if(!Inside.Holds(pc))
        {
            Arrive(pc, sp, cycles);
        }
    }

    // Reads what compiled code has logged. That may wait, while MayWait, until the profile is next needed.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void CatchUp()
    {
        if(Cursor->Logs)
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
        get => Cursor->Latest->Inside;
    }

    // The call path of the instruction that is running, whenever the core has called out of itself.
    public int CurrentPath
    {
        get
        {
            CatchUp();
            return Cursor->Latest->Totals / sizeof(PathTotals);
        }
    }

    internal readonly ProfileCursor* Cursor;

    // What a crossing sets off may ask the profile to catch up, which must then not read on.
    private void ReadLog()
    {
        var end = Cursor->LogEnd;
        Cursor->LogEnd = ProfileCursor.Log;
        for(var each = ProfileCursor.Log; each != end; each++)
        {
            Arrive(each->Pc, each->Sp, each->Cycles);
        }
        Cursor->Logs = isInPass;
    }

    // Most crossings follow the same one as last time. Hearing of the latest again changes nothing.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Arrive(uint pc, uint sp, long cycles)
    {
        var latest = Cursor->Latest;
        if(cycles == Cursor->Since && pc == (uint)latest->Key)
        {
            return;
        }
        var key = Arrival.KeyOf(pc, sp);
        var next = Crossing.Linked(latest, latest->Next);
        if(next->Key != key)
        {
            if((next = CrossingTable.Find(table.Ring(OriginAfter(*latest)), key)) == null)
            {
                Follow(pc, sp, cycles);
                return;
            }
            latest->Next = Crossing.Link(latest, next);
        }
        Cross(next, cycles);
    }

    // The long way, which is the only one with the fast paths off. A phase takes its time from the core, so the core's
    // count is set meanwhile.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Follow(uint pc, uint sp, long cycles)
    {
        var next = *Cursor->Latest with { Key = Arrival.KeyOf(pc, sp), Calls = 0 };
        var (origin, era, isRepeatable) = (OriginAfter(next), stack.Era, true);
        stack.Number = next.To;
        if(!next.Inside.Holds(pc))
        {
            var (place, ahead) = (Functions.Locate(pc), core.Cycles);
            core.Cycles = cycles;
            next.Calls = (ushort)(stack.Follow(place, sp, interrupted != 0) ? 1 : 0);
            core.Cycles = ahead;
            (next.To, next.Inside) = ((ushort)stack.Number, place.Inside);
            next.Totals = stack.Path * sizeof(PathTotals);
            isPassRepeatable &= isRepeatable = stack.IsRepeatable;
            pathCount = paths.All.Count;
            ChooseRow(Cursor->Latest->Totals);
        }
        interrupted = 0;
        if(table.IsFull || stack.FrameCount > MaxFrames || era != stack.Era)
        {
            ClearTable(next);
        }
        else
        {
            if(isRepeatable && mote.FastPaths)
            {
                table.Add(origin, next);
            }
            Loosen(next);
        }
        Cross(Cursor->Latest, cycles);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Cross(Crossing* crossing, long cycles)
    {
        if(isInPass)
        {
            Note(crossing, cycles);
        }
        interrupted = 0;
        Cursor->Cross(crossing, cycles);
    }

    // Puts the cursor on a crossing that is not in the table.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Loosen(in Crossing crossing)
    {
        var loose = Cursor->Latest = table.Loose;
        *loose = crossing;
        loose->Next = Crossing.Link(loose, table.Ring(OriginAfter(crossing)));
    }

    // Where CrossingTable has the crossings that may come next.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int OriginAfter(in Crossing crossing) => 2 * crossing.To + interrupted;

    // `stack` must be up to date.
    private void ClearTable(Crossing latest)
    {
        stack.Forget();
        table.Clear();
        isPassRepeatable = false;
        Loosen(latest with { To = (ushort)stack.Number });
    }

    private void Unwind()
    {
        CatchUp();
        stack.Number = Cursor->Latest->To;
        stack.Unwind();
        interrupted = 0;
        ClearTable(*Cursor->Latest with { Key = Crossing.NoKey, Inside = default });
    }

    private readonly Mote mote;
    private readonly MoteCore core;
    private readonly CallPaths paths;
    private readonly NativeArray<ProfileCursor> cursors = new();
    private readonly CrossingTable table = new();

    // Its top is out of date, but for the long way.
    private readonly ShadowStack stack;

    // 1 from an interrupt until its handler's first instruction.
    private int interrupted;

    // Past this many, or with a full table, both start afresh. So a long run's memory stays flat.
    private const int MaxFrames = 20_000;
}
