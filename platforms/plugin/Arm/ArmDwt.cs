using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The cycle counter of the Data Watchpoint and Trace unit (ARMv7-M Architecture Reference Manual, C1.8).
// It is part of the core, so it needs no entry in a .repl file. It does not count while the core sleeps.
internal sealed class ArmDwt(Mote mote) : MotePeripheral(mote)
{
    public override void Reset() => (control, count) = (0, 0);

    public override uint Read(uint offset, int size) => (Registers)offset switch
    {
        Registers.CTRL => control | FourComparators,
        Registers.CYCCNT => ReadCount(),
        _ => Unmodelled(offset),
    };

    public override void Write(uint offset, int size, uint value)
    {
        (count, countedTo) = (Count, Mote.Core.Cycles);
        switch((Registers)offset)
        {
        case Registers.CTRL:
            control = value & ~NUMCOMP;
            break;
        case Registers.CYCCNT:
            count = value;
            break;
        default:
            Unmodelled(offset);
            break;
        }
    }

    public const uint Start = 0xE0001000, Size = 0x1000;

    private uint ReadCount()
    {
        if((control & CYCCNTENA) != 0 && (Mote.Bus.Read(DEMCR, 4) & TRCENA) == 0)
        {
            Mote.Warn("read the cycle counter without setting DEMCR.TRCENA. It counts here, but on the chip it "
                + "would stand still unless a debugger were attached");
        }
        return Count;
    }

    private uint Count => (control & CYCCNTENA) == 0 ? count : count + (uint)(Mote.Core.Cycles - countedTo);

    private uint control, count;
    private long countedTo;

    private const uint DEMCR = 0xE000EDFC, TRCENA = 1 << 24;

    // CTRL
    private const uint CYCCNTENA = 1 << 0, NUMCOMP = 15u << 28, FourComparators = 4u << 28;

    private enum Registers : uint
    {
        CTRL = 0x0,
        CYCCNT = 0x4,
    }
}
