namespace Antmicro.Renode.Peripherals.Motewatt;

// The I2C master, on a bus with no device: every transfer ends at once with its address unanswered.
public sealed class Cc2538I2c(Mote mote) : MotePeripheral(mote)
{
    public override void Reset() => (address, period, configuration, status) = (0, 1, 0, STAT.IDLE);

    public override uint Read(uint offset, int size) => (Registers)offset switch
    {
        Registers.SA => address,
        Registers.CTRL => status,
        Registers.DR => 0xFF,
        Registers.TPR => period,
        Registers.CR => configuration,
        _ => Unmodelled(offset),
    };

    public override void Write(uint offset, int size, uint value)
    {
        switch((Registers)offset)
        {
        case Registers.SA: address = (byte)value; break;
        case Registers.CTRL:
            Mote.Warn($"called I2C device 0x{address >> 1:X2}, but no device is modelled");
            status = STAT.IDLE | STAT.ERROR | STAT.ADRACK;
            break;
        case Registers.DR: break;
        case Registers.TPR: period = value & TPR.PERIOD; break;
        case Registers.CR:
            configuration = value & (CR.LPBK | CR.MFE | CR.SFE);
            if((configuration & (CR.LPBK | CR.SFE)) != 0)
            {
                Mote.Warn("enabled its I2C slave or loopback, which are not modelled: nothing ever calls it");
            }
            break;
        default: Unmodelled(offset); break;
        }
    }

    private uint address, period, configuration, status;

    // What CTRL reads as.
    private static class STAT
    {
        public const uint ERROR = 1 << 1;
        public const uint ADRACK = 1 << 2;
        public const uint IDLE = 1 << 5;
    }

    private static class TPR
    {
        public const uint PERIOD = 0x7F;
    }

    private static class CR
    {
        public const uint LPBK = 1 << 0;
        public const uint MFE = 1 << 4;
        public const uint SFE = 1 << 5;
    }

    private enum Registers : uint
    {
        SA = 0x00,
        CTRL = 0x04,
        DR = 0x08,
        TPR = 0x0C,
        CR = 0x20,
    }
}
