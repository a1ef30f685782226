namespace Antmicro.Renode.Peripherals.Motes.Probes;

// A core has come to an instruction, with that stack pointer, after that many cycles.
internal record struct Arrival(ulong Key, long Cycles)
{
    public static ulong KeyOf(uint pc, uint sp) => pc | (ulong)sp << 32;

    public readonly uint Pc => (uint)Key;

    public readonly uint Sp => (uint)(Key >> 32);
}
