namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A warning or a fault, with where and when. A grave warning puts the whole result in doubt.
public sealed record Incident(int Node, long Time, uint Pc, string Text, uint? Address = null, bool Grave = false)
{
    // False for one that is about the whole run.
    internal bool HasPc { get; init; } = true;
}
