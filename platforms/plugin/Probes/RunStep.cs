namespace Antmicro.Renode.Peripherals.Motes.Probes;

// One executed instruction. Place is its address and its callers, and Addresses a hash of what it loaded and stored.
// What an interrupt has blurred is null.
public readonly record struct RunStep(ulong Place, uint? Addresses, int? Cycles, bool InSetup)
{
    public uint Pc => (uint)Place & ~1u;
}
