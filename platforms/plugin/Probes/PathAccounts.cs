using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// One mote's calls, cycles and time in each stack of a CrossingTable, and in each power state. A crossing only counts
// cycles. They become time later, so a row of totals is for one state and one length of the cycle.
internal sealed unsafe class PathAccounts(PathSums sums)
{
    // The first stack's totals, which the others follow. `state` is Unmeasured, or 1 more than the ledger's number.
    // A chip may change its clock just before or after its state, and do so at every wake. So a state keeps two rows.
    public PathTotals* RowOf(int state, ulong period)
    {
        Array.Resize(ref rows, Math.Max(rows.Length, state + 1));
        ref var row = ref rows[state];
        if(row?.Period != period)
        {
            var other = row?.Other ?? new Row(new(table.Capacity), period);
            if(other.Period != period)
            {
                Empty(other, state);
                other.Period = period;
            }
            row?.Other = null;
            (other.Other, row) = (row, other);
        }
        return row.Totals.First;
    }

    // The number of a stack's path in the sums.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public int PathOf(int stack)
    {
        if(paths.TryGetValue(stack, out var path))
        {
            return path;
        }
        var frame = table[stack];
        for(; frame.Below != null && !paths.TryGetValue(frame.Number, out path); frame = frame.Below)
        {
            unknown.Push(frame);
        }
        while(unknown.TryPop(out frame))
        {
            path = paths[frame.Number] = sums.Paths.Child(frame.IsHandler ? CallPaths.Handlers : path, frame.Function);
        }
        return path;
    }

    // Adds all rows to the sums. They are then for that table, and must be asked for again.
    public void Settle(CrossingTable next, bool keepsRows = true)
    {
        keepsRows &= next.Capacity == table?.Capacity;
        for(var i = 0; i < rows.Length; i++)
        {
            for(var row = rows[i]; row != null; row = row.Other)
            {
                Empty(row, i);
                if(!keepsRows)
                {
                    row.Totals.Dispose();
                }
            }
        }
        (table, rows) = (next, keepsRows ? rows : []);
        paths.Clear();
        sums.Paths.Bound();
    }

    public const int Unmeasured = 0;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Empty(Row row, int state)
    {
        var totals = row.Totals.First;
        for(var stack = 0; stack < table.Count; stack++, totals++)
        {
            if((totals->Cycles | totals->Calls | totals->OtherPs) != 0)
            {
                var path = PathOf(stack);
                if(state != Unmeasured)
                {
                    sums.Add(path, state - 1, *totals, row.Period);
                }
                *totals = default;
            }
        }
    }

    private readonly Dictionary<int, int> paths = [];
    private readonly Stack<CallFrame> unknown = [];
    private CrossingTable table;

    // For what is not measured, and then for each power state.
    private Row[] rows = [];

    private sealed class Row(SparseArray<PathTotals> totals, ulong period)
    {
        public readonly SparseArray<PathTotals> Totals = totals;
        public ulong Period = period;
        public Row Other;
    }
}
