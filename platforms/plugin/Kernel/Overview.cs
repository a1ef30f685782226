using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The time in each power state for equal slices of a run. Slices are joined in pairs as the run grows,
// so a run of any length takes the same memory.
internal sealed class Overview(long startNs)
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Add(long fromNs, long toNs, int state)
    {
        if(toNs <= lastEndNs && state < last.Length)
        {
            last[state] += toNs - fromNs;
        }
        else
        {
            Spread(fromNs, toNs, state);
        }
    }

    public long StartNs { get; } = startNs;

    public long StepNs { get; private set; } = FirstStepNs;

    // Each has the nanoseconds by the state's index, and may end before the states that it lacks.
    public List<long[]> Slices { get; } = [];

    private void Spread(long fromNs, long toNs, int state)
    {
        while(toNs - StartNs > MaxSlices * StepNs)
        {
            JoinPairs();
        }
        while(fromNs < toNs)
        {
            var place = (int)((fromNs - StartNs) / StepNs);
            while(Slices.Count <= place)
            {
                Slices.Add([]);
            }
            last = Slices[place] = Widened(Slices[place], state + 1);
            lastEndNs = StartNs + (place + 1) * StepNs;
            var untilNs = Math.Min(toNs, lastEndNs);
            last[state] += untilNs - fromNs;
            fromNs = untilNs;
        }
    }

    private static long[] Widened(long[] times, int length)
    {
        Array.Resize(ref times, Math.Max(length, times.Length));
        return times;
    }

    private void JoinPairs()
    {
        for(var i = 0; i < Slices.Count; i += 2)
        {
            var second = i + 1 < Slices.Count ? Slices[i + 1] : [];
            var sum = Slices[i / 2] = Widened(Slices[i], second.Length);
            for(var state = 0; state < second.Length; state++)
            {
                sum[state] += second[state];
            }
        }
        Slices.RemoveRange((Slices.Count + 1) / 2, Slices.Count / 2);
        StepNs *= 2;
    }

    private long[] last = [];
    private long lastEndNs;

    private const int MaxSlices = 2048;
    private const long FirstStepNs = 1_000_000;
}
