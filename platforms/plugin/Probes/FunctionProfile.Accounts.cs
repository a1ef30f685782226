using System.Runtime.CompilerServices;
using System.Text.Json;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Follows the power state and the core's clock, and writes the totals.
public sealed unsafe partial class FunctionProfile
{
    // The first two paths are the roots: of the program, and of the interrupt handlers.
    public void Write(Utf8JsonWriter json)
    {
        json.WriteStartObject();
        sums.Write(json, Functions, ledger.Run.Times);
        json.WriteEndObject();
    }

    public string Name => "profile";

    // Stands for the call path of the instruction that is running, whenever the core has called out of itself.
    public int CurrentPath
    {
        get
        {
            CatchUp();
            return accounts.PathOf(Cursor.Latest->To);
        }
    }

    // Of what CurrentPath gave, among the paths that are written.
    internal int NumberOf(int path) => sums.NumberOf(path);

    // The simulation has ended at that time, and the ledger is closed.
    internal void Close(long time)
    {
        CatchUp();
        Leave(0);
        accounts.Settle(stack.Table, keepsRows: false);
        Enter(RowOf(state), 0);
        formerState = NoState;
        sums.Close();
        if(sums.Arranged is { IsCut: true } paths)
        {
            var deepest = paths.All[^1].Function;
            mote.Warn(
                $"has calls more than {CallPaths.MaxDepth} deep, or more than {CallPaths.MaxPaths} call paths. "
                + $"So energy by function keeps only the outermost {paths.DepthLimit - 1} of a function's callers",
                deepest == FunctionMap.Nameless ? core.Pc : Functions.StartOf(deepest), time);
        }
    }

    // The ledger's state has changed, or the measured run has begun or ended.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void FollowLedger()
    {
        CatchUp();
        var (next, lag) = (MeasuredState, ledger.SettledNs * Ps.Nanosecond - core.Now);
        Leave(lag);
        var row = next == formerState ? formerRow : RowOf(next);
        formerRow = Cursor.Row;
        (formerState, state) = (state, next);
        Enter(row, lag);
    }

    // The core's clock has started anew, that long after the time of its last cycle.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Retime(long gap, bool isRetuned)
    {
        Cursor.Totals->OtherPs += gap;
        if(isRetuned)
        {
            Retune();
        }
    }

    private void OpenAccounts()
    {
        isMeasured = ledger.Run.IsOpen;
        state = MeasuredState;
        ledger.Run.Marked += isOpen =>
        {
            isMeasured = isOpen;
            FollowLedger();
        };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Retune()
    {
        Leave(0);
        Enter(RowOf(state), 0);
        formerState = NoState;
    }

    // Charges the present stack's turn to the present row, up to `lag` after the core's own time.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Leave(long lag)
    {
        Cursor.Totals->Add(core.Cycles - Cursor.Since, lag);
        Cursor.Totals->Calls += Cursor.Calls;
        Cursor.Calls = 0;
        DropPass();
    }

    // Goes on with it in that row. The turn will be charged there in full, so what is over by now is taken off.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Enter(byte* row, long lag)
    {
        Cursor.Row = row;
        Cursor.Totals = (PathTotals*)(row + Cursor.Latest->Totals);
        Cursor.Totals->Add(Cursor.Since - core.Cycles, -lag);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private byte* RowOf(int wanted) => (byte*)accounts.RowOf(wanted, core.Clock);

    private int MeasuredState => isMeasured ? ledger.StateNumber : PathAccounts.Unmeasured;

    private readonly Ledger ledger;
    private readonly PathSums sums = new();
    private readonly PathAccounts accounts;

    // What the log's crossings are charged to. The ledger may have moved on by the time that they are read.
    private int state;
    private bool isMeasured;

    // A mote goes back and forth between two states at each tick of its clock.
    private int formerState;
    private byte* formerRow;

    private const int NoState = int.MinValue;
}
