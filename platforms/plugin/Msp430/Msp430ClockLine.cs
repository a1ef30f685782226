using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// A clock signal that may be retuned or stopped. Its edges are counted from power-on.
public sealed class Msp430ClockLine
{
    public Msp430ClockLine(Mote mote)
    {
        this.mote = mote;
        mote.LostPower += () => Gate(false);
    }

    // A module's choice of a line, or of none. A line that nothing has chosen tells nobody of its changes.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Choose(ref Msp430ClockLine chosen, Msp430ClockLine line)
    {
        if(line != chosen)
        {
            chosen?.users -= 1;
            (chosen = line)?.users += 1;
        }
    }

    public void Tune(double hz)
    {
        if(hz != clock.Hz)
        {
            Change(new Clock(hz), Runs);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Gate(bool runs)
    {
        if(runs != Runs)
        {
            Change(clock, runs);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long EdgeAt(long time) => Runs ? edgesBefore + clock.EdgeAt(time) : edgesBefore;

    // Ps.Never while it is stopped.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long TimeOf(long edge) => Runs ? clock.TimeOf(Math.Max(0, edge - edgesBefore)) : Ps.Never;

    public double Hz => clock.Hz;

    public bool Runs { get; private set; }

    // The times of edges to come have changed.
    public event Action<Msp430ClockLine> Changed;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Change(in Clock next, bool runs)
    {
        var now = mote.Now;
        edgesBefore = EdgeAt(now);
        clock = next.From(now);
        Runs = runs;
        if(users > 0)
        {
            Changed?.Invoke(this);
        }
    }

    private readonly Mote mote;
    private Clock clock = new(1);
    private long edgesBefore;
    private int users;
}
