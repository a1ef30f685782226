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
        EnterAfresh();
        sums.Close();
        if(sums.Arranged is { IsCut: true } paths)
        {
            var excess = paths.DepthLimit < CallPaths.MaxDepth
                ? $"more than {CallPaths.MaxPaths} call paths"
                : $"calls more than {CallPaths.MaxDepth} deep";
            var kept = $"the outermost {paths.DepthLimit - 1} of a function's callers";
            mote.Warn($"ended, having had {excess}. So energy by function keeps only {kept}", pc: null, time);
        }
    }

    // The ledger's state has changed, or the measured run has begun or ended.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void FollowLedger()
    {
        CatchUp();
        var lag = ledger.SettledNs * Ps.Nanosecond - core.Now;
        Leave(lag);
        state = MeasuredState;
        Enter(lag);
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
        EnterAfresh();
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

    // Goes on with it in the row of `state`. It will be charged there in full, so what is over by now is taken off.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Enter(long lag)
    {
        var row = Cursor.Row = (byte*)((uint)state < (uint)rows.Length && rows[state] != 0 ? rows[state] : FindRow());
        Cursor.Totals = (PathTotals*)(row + Cursor.Latest->Totals);
        Cursor.Totals->Add(Cursor.Since - core.Cycles, -lag);
    }

    // The same with another clock or table.
    private void EnterAfresh()
    {
        Array.Clear(rows);
        Enter(0);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private nint FindRow()
    {
        Array.Resize(ref rows, Math.Max(rows.Length, state + 1));
        return rows[state] = (nint)accounts.RowOf(state, core.Clock.Period);
    }

    private int MeasuredState => isMeasured ? ledger.StateNumber + 1 : PathAccounts.Unmeasured;

    private readonly Ledger ledger;
    private readonly PathSums sums = new();
    private readonly PathAccounts accounts;

    // As PathAccounts numbers it. The log's crossings are charged to it, though the ledger may have moved on.
    private int state;
    private bool isMeasured;

    // By state: what the accounts gave for it, or 0.
    private nint[] rows = [];
}
