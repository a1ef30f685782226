namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Randomness that depends only on what it is asked about, never on the order of asking.
public static class Dice
{
    public static ulong Hash(long a, long b, long c, long d) =>
        Mix(Mix(Mix(Mix((ulong)a) + (ulong)b) + (ulong)c) + (ulong)d);

    // Uniform in [0, 1).
    public static double Uniform(long a, long b, long c, long d) => (Hash(a, b, c, d) >> 11) / (double)(1L << 53);

    // The output function of SplitMix64 (Steele, Lea and Flood, 2014).
    private static ulong Mix(ulong x)
    {
        x += 0x9E3779B97F4A7C15;
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
        x = (x ^ x >> 27) * 0x94D049BB133111EB;
        return x ^ x >> 31;
    }
}
