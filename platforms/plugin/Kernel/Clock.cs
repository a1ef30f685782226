using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Converts between time and the edges of an oscillator. Edge 0 is at `origin`.
// A period is held to 2^-24 ps, so rounding does not pile up over a run.
public readonly struct Clock
{
    public Clock(double hz, long origin = 0)
    {
        Hz = hz;
        Origin = origin;
        period = (ulong)Math.Round(Ps.Second / hz * (1 << FractionBits));
        edgesPerPs = (ulong)(Math.ScaleB(1.0 / period, 64 + FractionBits) * (1 - 1e-15));
    }

    // The same oscillator, started anew.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Clock From(long origin) => this with { Origin = origin };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long TimeOf(long edge)
    {
        var high = Math.BigMul((ulong)edge, period, out _);
        return Origin + (long)(high << (64 - FractionBits) | (ulong)edge * period >> FractionBits);
    }

    // The last edge at or before `time`, or 0 before the origin.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long EdgeAt(long time)
    {
        if(time <= Origin)
        {
            return 0;
        }
        var edge = (long)Math.BigMul((ulong)(time - Origin + 1), edgesPerPs, out _);
        while(TimeOf(edge + 1) <= time)
        {
            edge++;
        }
        return edge;
    }

    public double Hz { get; }

    public long Origin { get; private init; }

    // In 2^-FractionBits ps.
    internal ulong Period => period;

    private readonly ulong period;

    // In 2^-64, and always a little too few.
    private readonly ulong edgesPerPs;

    internal const int FractionBits = 24;
}
