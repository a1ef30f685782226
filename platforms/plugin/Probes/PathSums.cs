using System.Runtime.InteropServices;
using System.Text.Json;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The calls, cycles and time of each call path and power state. Nothing is rounded until they are written, so it makes
// no difference when, and in which pieces, they were added.
internal sealed class PathSums
{
    // `period` is that of a cycle, as Clock has it.
    public void Add(int path, int state, in PathTotals totals, ulong period)
    {
        ref var sum = ref CollectionsMarshal.GetValueRefOrAddDefault(sums, (long)path << 32 | (uint)state, out _);
        (sum.Calls, sum.Cycles) = (sum.Calls + totals.Calls, sum.Cycles + totals.Cycles);
        sum.Time += (Int128)totals.Cycles * period + ((Int128)totals.OtherPs << Clock.FractionBits);
    }

    // Puts the paths in their final order.
    public void Close() => Arranged = Paths.Arranged(out numbers);

    // Of one of Paths, in Arranged.
    public int NumberOf(int path) => numbers[path];

    // `stateNs` is the measured time of each state, which its paths' times add up to.
    public void Write(Utf8JsonWriter json, FunctionMap functions, ReadOnlySpan<long> stateNs)
    {
        var lines = Lines(stateNs);
        json.WriteStartArray("paths");
        for(var i = 0; i < lines.Length; i++)
        {
            var (path, line) = (Arranged.All[i], lines[i]);
            json.WriteStartObject();
            json.WriteNumber("parent", path.Parent);
            json.WriteNumber(
                "address", path.Function == FunctionMap.Nameless ? -1 : (long)functions.StartOf(path.Function));
            json.WriteNumber("calls", line.Calls);
            json.WriteNumber("cycles", line.Cycles);
            json.WriteStartArray("times_ns");
            foreach(var ns in line.TimesNs.AsSpan().TrimEnd(0L))
            {
                json.WriteNumberValue(ns);
            }
            json.WriteEndArray();
            json.WriteEndObject();
        }
        json.WriteEndArray();
    }

    public CallPaths Paths { get; } = new();

    public CallPaths Arranged { get; private set; }

    private Line[] Lines(ReadOnlySpan<long> stateNs)
    {
        var lines = new Line[Arranged.All.Count];
        var times = new Int128[stateNs.Length][];
        foreach(var (key, sum) in sums)
        {
            var (path, state) = (numbers[key >> 32], (int)key);
            (lines[path].Calls, lines[path].Cycles) = (lines[path].Calls + sum.Calls, lines[path].Cycles + sum.Cycles);
            if(state < times.Length && stateNs[state] > 0)
            {
                (times[state] ??= new Int128[lines.Length])[path] += sum.Time;
            }
        }
        // From the last state, so that no path's times need to grow.
        for(var state = times.Length - 1; state >= 0; state--)
        {
            if(stateNs[state] > 0)
            {
                Round(times[state] ?? [], state, stateNs[state], lines);
            }
        }
        return lines;
    }

    // Each path passes on what its rounding leaves over. The core's time is rounded to picoseconds each time that it
    // wakes, and the longest path makes up for that.
    private static void Round(Int128[] times, int state, long totalNs, Line[] lines)
    {
        var (time, ns, longest) = (Int128.Zero, 0L, (Path: 0, Ns: 0L));
        for(var path = 0; path < times.Length; path++)
        {
            time += times[path];
            if(times[path] > 0 && (long)(time >> Clock.FractionBits) / Ps.Nanosecond - ns is var own and > 0)
            {
                ns += (lines[path].TimesNs ??= new long[state + 1])[state] = own;
                longest = own > longest.Ns ? (path, own) : longest;
            }
        }
        (lines[longest.Path].TimesNs ??= new long[state + 1])[state] += totalNs - ns;
    }

    // By the path, and in the low half the state.
    private readonly Dictionary<long, Sum> sums = [];
    private int[] numbers;

    // Its time is in the unit of a Clock's period.
    private record struct Sum(long Calls, long Cycles, Int128 Time);

    private record struct Line(long Calls, long Cycles, long[] TimesNs);
}
