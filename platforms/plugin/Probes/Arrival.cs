namespace Antmicro.Renode.Peripherals.Motes.Probes;

// A core has come to an instruction, with that stack pointer, after that many cycles. The lowest bit of the key tells
// of an interrupt just before.
internal record struct Arrival(ulong Key, long Cycles)
{
    public static ulong KeyOf(uint pc, uint sp) => pc | (ulong)sp << 32;

    public static uint PcOf(ulong key) => (uint)key & ~1u;

    public static uint SpOf(ulong key) => (uint)(key >> 32);
}
