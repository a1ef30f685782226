namespace Antmicro.Renode.Peripherals.Motewatt;

// The I2C master (TI's hw_i2c.h), polled, with nothing on its bus: an address takes its time and is not acknowledged.
public sealed class Cc26xxI2c(Mote mote, Cc26xxPrcm prcm) : Cc26xxBlock(mote)
{
    public override void Reset() => (address, period, control, outcome, busyUntil) = (0, 1, 0, IDLE, 0);

    // MSTAT
    internal const uint BUSY = 1 << 0, ERR = 1 << 1, ADRACK_N = 1 << 2, DATACK_N = 1 << 3, ARBLST = 1 << 4;
    internal const uint IDLE = 1 << 5, BUSBSY = 1 << 6;

    // MCR
    internal const uint MFE = 1 << 4;

    protected override uint ReadRegister(uint offset)
    {
        prcm.Require(Cc26xxClock.I2c);
        return (Registers)offset switch
        {
            Registers.MSA => address,
            Registers.MSTAT => Mote.Now < busyUntil ? BUSY | BUSBSY : outcome,
            Registers.MDR => 0xFF,
            Registers.MTPR => period,
            Registers.MCR => control,
            _ => Unmodelled(offset),
        };
    }

    protected override void WriteRegister(uint offset, uint value)
    {
        prcm.Require(Cc26xxClock.I2c);
        switch((Registers)offset)
        {
        case Registers.MSA: address = value & 0xFF; break;
        case Registers.MSTAT when (value & START) != 0:
            Mote.Warn($"got no answer from I2C address 0x{address >> 1:X2}, since no sensor is modelled");
            busyUntil = Mote.Now + (long)(AddressBits * 20 * (period + 1) / Cc26xxPrcm.Hz * Ps.Second);
            outcome = IDLE | ERR | ADRACK_N;
            break;
        case Registers.MSTAT or Registers.MDR: break;
        case Registers.MTPR: period = value & 0x7F; break;
        case Registers.MCR: control = value; break;
        default: Unmodelled(offset); break;
        }
    }

    private uint address, period, control, outcome;
    private long busyUntil;

    private const uint START = 1 << 1, AddressBits = 10;

    internal enum Registers : uint
    {
        MSA = 0x800,
        // It is MCTRL when written.
        MSTAT = 0x804,
        MDR = 0x808,
        MTPR = 0x80C,
        MCR = 0x820,
    }
}
