using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Calls, cycles and time for each call path and power state. A crossing only counts cycles. They become time at the
// end, so a row of totals is for one state and one length of the cycle.
internal sealed unsafe class PathAccounts
{
    // The first path's totals, which the others follow. A row may move when this is next called.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public PathTotals* RowOf(int state, in Clock clock, int paths)
    {
        var row = state + 1 < rows.Length ? rows[state + 1] : null;
        return row?.Clock.Period == clock.Period && row.Length >= paths ? row.First : Prepare(state, clock, paths);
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
        ref var row = ref rows[state + 1];
        if(row?.Clock.Period != clock.Period)
        {
            var other = row?.Other ?? new Row(clock);
            other.Retune(clock);
            row?.Other = null;
            (other.Other, row) = (row, other);
        }
        row.Widen(paths);
        return row.First;
    }

    // For what is not measured, and then for each power state.
    private Row[] rows = [];

    private sealed class Row(in Clock clock)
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

        // Compiled code holds addresses in it, so it is pinned.
        public void Widen(int paths)
        {
            if(Length < paths)
            {
                var longer = GC.AllocateArray<PathTotals>(Length = paths + paths / 2, pinned: true);
                totals.CopyTo(longer, 0);
                totals = longer;
                First = (PathTotals*)Unsafe.AsPointer(ref longer[0]);
            }
        }

        public Clock Clock = clock.From(0);
        public PathTotals* First;
        public int Length;
        public Row Other;

        private PathTotals[] totals = [];
    }
}
