namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The totals of a part of the firmware's work, over all the times that it was entered.
public sealed class Phase
{
    public string Name { get; }

    public bool IsOpen { get; private set; }

    // True as it opens, and false as it closes.
    public event Action<bool> Marked;

    // It also times `loads`, if there are any.
    internal Phase(string name, List<Load> loads = null) => (Name, this.loads) = (name, loads);

    internal void Mark(bool open, long ns, long cycles)
    {
        IsOpen = open;
        Cycles += open ? -cycles : cycles;
        if(loadTimes.Length < loads?.Count)
        {
            Array.Resize(ref loadTimes, loads.Count);
        }
        for(var i = 0; i < loadTimes.Length; i++)
        {
            var total = loads[i].TotalNs(ns);
            loadTimes[i] += open ? -total : total;
        }
        if(open && Count++ == 0)
        {
            StartNs = ns;
        }
        Marked?.Invoke(open);
    }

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

    // How long each load was on, by name.
    internal IEnumerable<(string Name, long Ns)> LoadsNs => loadTimes.Select((ns, i) => (loads[i].Name, ns));

    private readonly List<Load> loads;
    private long[] times = [], loadTimes = [];
}
