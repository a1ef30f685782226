using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The present edge of a slow clock. Firmware asks many times between two edges, so it keeps the answer.
public sealed class EdgeCounter(Mote mote, Clock clock)
{
    // As Clock.EdgeAt, now.
    public long Edge
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Present.edge;
    }

    public long EdgeTime => Present.edgeTime;

    public long NextEdgeTime
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Present.nextEdgeTime;
    }

    private EdgeCounter Present
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => mote.Now is var now && now >= edgeTime && now < nextEdgeTime ? this : MoveTo(now);
    }

    private EdgeCounter MoveTo(long now)
    {
        edge = clock.EdgeAt(now);
        (edgeTime, nextEdgeTime) = (clock.TimeOf(edge), clock.TimeOf(edge + 1));
        return this;
    }

    private long edge, edgeTime, nextEdgeTime;
}
