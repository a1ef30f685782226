using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Calls, cycles and time for each call path and power state. A crossing only counts cycles. They become time at the
// end, so a row of totals is for one state and one length of the cycle.
internal sealed unsafe class PathAccounts
{
    // The first path's totals, which the others follow. A row may move when this is next called.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public PathTotals* RowOf(int state, in Clock clock, int paths)
    {
        if((uint)(state + 1) < (uint)latest.Length)
        {
            ref readonly var row = ref latest[state + 1];
            if(row.Period == clock.Period && row.Length >= paths)
            {
                return (PathTotals*)row.First;
            }
        }
        return Prepare(state, clock, paths);
    }

    // By path. `stateNs` is the measured time of each state, which its paths' times add up to.
    public (long Calls, long Cycles, long[] TimesNs)[] Sum(int paths, ReadOnlySpan<long> stateNs)
    {
        var sums = new (long Calls, long Cycles, long[] TimesNs)[paths];
        for(var path = 0; path < paths; path++)
        {
            sums[path].TimesNs = new long[rows.Length - 1];
        }
        for(var state = 0; state < rows.Length - 1; state++)
        {
            var (ps, ns, longest) = (0L, 0L, 0);
            for(var path = 0; path < paths && rows[state + 1] != null; path++)
            {
                ref var sum = ref sums[path];
                var before = ps;
                for(var row = rows[state + 1]; row != null; row = row.Other)
                {
                    var totals = path < row.Length ? row.First[path] : default;
                    (sum.Calls, sum.Cycles) = (sum.Calls + totals.Calls, sum.Cycles + totals.Cycles);
                    ps += row.Clock.TimeOf(totals.Cycles) + totals.OtherPs;
                }
                // Each path passes on what its rounding leaves over.
                ns += sum.TimesNs[state] = ps > before ? Math.Max(0, ps / Ps.Nanosecond - ns) : 0;
                longest = sum.TimesNs[state] > sums[longest].TimesNs[state] ? path : longest;
            }
            // The core's time is rounded to picoseconds each time that it wakes.
            sums[longest].TimesNs[state] += (state < stateNs.Length ? stateNs[state] : 0) - ns;
        }
        return sums;
    }

    public const int Unmeasured = -1;

    // A chip may change its clock just before or after its state, and do so at every wake. So a state keeps two rows.
    // Only a row that is in use grows, and many states occur only while the firmware starts.
    private PathTotals* Prepare(int state, in Clock clock, int paths)
    {
        Array.Resize(ref rows, Math.Max(rows.Length, state + 2));
        Array.Resize(ref latest, rows.Length);
        ref var row = ref rows[state + 1];
        if(row?.Clock.Period != clock.Period)
        {
            var other = row?.Other ?? new Row(clock);
            other.Retune(clock);
            row?.Other = null;
            (other.Other, row) = (row, other);
        }
        if(row.Length < paths)
        {
            row.Lengthen(paths + paths / 4 + LeastGrowth);
        }
        latest[state + 1] = (clock.Period, (nint)row.First, row.Length);
        return row.First;
    }

    // For what is not measured, and then for each power state.
    private Row[] rows = [];

    // What RowOf needs of them, side by side.
    private (ulong Period, nint First, int Length)[] latest = [];

    private const int LeastGrowth = 64;

    private sealed class Row(in Clock clock) : NativeArray<PathTotals>
    {
        // The cycles so far keep their time.
        public void Retune(in Clock next)
        {
            var (before, after) = (Clock, Clock = next.From(0));
            for(var path = 0; path < Length && before.Period != after.Period; path++)
            {
                First[path].OtherPs += before.TimeOf(First[path].Cycles) - after.TimeOf(First[path].Cycles);
            }
        }

        public Clock Clock = clock.From(0);
        public Row Other;
    }
}
