using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The totals of a part of the firmware's work, over all the times that it was entered.
public sealed class Phase
{
    public string Name { get; }

    public bool IsOpen { get; private set; }

    // True as it opens, and false as it closes.
    public event Action<bool> Marked;

    internal Phase(string name) => Name = name;

    internal void Mark(bool open, long ns, long cycles)
    {
        IsOpen = open;
        Cycles += open ? -cycles : cycles;
        if(open && Count++ == 0)
        {
            StartNs = ns;
        }
        Marked?.Invoke(open);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Add(int state, long ns)
    {
        if(state >= times.Length)
        {
            Array.Resize(ref times, state + 8);
        }
        times[state] += ns;
    }

    internal long Count { get; private set; }

    internal long Cycles { get; private set; }

    internal long StartNs { get; private set; }

    // Nanoseconds, by index in Ledger.States.
    internal ReadOnlySpan<long> Times => times;

    private long[] times = [];
}
