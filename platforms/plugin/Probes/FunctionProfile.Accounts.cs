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
        var sums = accounts.Sum(paths.All.Count, ledger.Run.Times);
        json.WriteStartObject();
        json.WriteStartArray("paths");
        foreach(var path in paths.All)
        {
            var (function, (calls, cycles, timesNs)) = (path.Function, sums[path.Index]);
            json.WriteStartObject();
            json.WriteNumber("parent", path.Parent?.Index ?? -1);
            json.WriteNumber("address", function == FunctionMap.Nameless ? -1 : (long)Functions.StartOf(function));
            json.WriteNumber("calls", calls);
            json.WriteNumber("cycles", cycles);
            json.WriteNumbers("times_ns", timesNs.AsSpan().TrimEnd(0L).ToArray());
            json.WriteEndObject();
        }
        json.WriteEndArray();
        json.WriteEndObject();
    }

    public string Name => "profile";

    // The ledger's state has changed, or the measured run has begun or ended.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Enter()
    {
        CatchUp();
        state = MeasuredState;
        Move(ledger.SettledNs * Ps.Nanosecond - core.Now);
    }

    // The core's clock has started anew, that long after the time of its last cycle.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Retime(long gap, bool isRetuned)
    {
        Cursor->Totals->OtherPs += gap;
        if(isRetuned)
        {
            Move(0);
        }
    }

    private void OpenAccounts()
    {
        (isMeasured, pathCount) = (ledger.Run.IsOpen, paths.All.Count);
        state = MeasuredState;
        ChooseRow(0);
        ledger.Run.Marked += isOpen =>
        {
            isMeasured = isOpen;
            Enter();
        };
    }

    // Hands the present path over to another row, at `lag` after the core's own time. The turn that is under way will
    // be charged to that row in full, so what is over by now is taken from it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Move(long lag)
    {
        var cycles = core.Cycles - Cursor->Since;
        Cursor->Totals->Cycles += cycles;
        Cursor->Totals->OtherPs += lag;
        ChooseRow(Cursor->Latest->Totals);
        Cursor->Totals->Cycles -= cycles;
        Cursor->Totals->OtherPs -= lag;
        isPassRepeatable = false;
    }

    // It has room for every path.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void ChooseRow(int totals)
    {
        Cursor->Row = (byte*)accounts.RowOf(state, core.Clock, pathCount);
        Cursor->Totals = (PathTotals*)(Cursor->Row + totals);
    }

    private int MeasuredState => isMeasured ? ledger.StateNumber : PathAccounts.Unmeasured;

    private readonly Ledger ledger;
    private readonly PathAccounts accounts = new();

    // What the log's crossings are charged to. The ledger may have moved on by the time that they are read.
    private int state;
    private int pathCount;
    private bool isMeasured;
}
