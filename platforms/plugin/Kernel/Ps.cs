namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Simulated time is a long of picoseconds since the start of the run, which lasts for 106 days.
public static class Ps
{
    public const long Nanosecond = 1000;
    public const long Microsecond = 1000 * Nanosecond;
    public const long Millisecond = 1000 * Microsecond;
    public const long Second = 1000 * Millisecond;
    public const long Never = long.MaxValue;
}
