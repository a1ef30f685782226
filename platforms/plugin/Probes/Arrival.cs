using System.Numerics;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// A core has come to an instruction, with that stack pointer, after that many cycles.
internal record struct Arrival(uint Tag, uint Sp, long Cycles)
{
    // The address, turned so that its low bits count whole Crossings. Its lowest bit tells of an interrupt just before.
    public static uint TagOf(uint pc) => BitOperations.RotateLeft(pc, TagShift);

    public static uint PcOf(uint tag) => BitOperations.RotateRight(tag, TagShift) & ~1u;

    public const int TagShift = 4, SpAt = 4, CyclesAt = 8;
}
