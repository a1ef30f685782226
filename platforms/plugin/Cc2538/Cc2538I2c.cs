using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The I2C master. A transfer ends at once, so it takes no time here.
public class Cc2538I2c(Mote mote) : MotePeripheral(mote)
{
    public override void Reset() => (address, data, period, configuration, status) = (0, 0xFF, 1, 0, STAT.IDLE);

    public override uint Read(uint offset, int size) => (Registers)offset switch
    {
        Registers.SA => address,
        Registers.CTRL => status,
        Registers.DR => data,
        Registers.TPR => period,
        Registers.CR => configuration,
        _ => Unmodelled(offset),
    };

    public override void Write(uint offset, int size, uint value)
    {
        switch((Registers)offset)
        {
        case Registers.SA: address = (byte)value; break;
        case Registers.CTRL: Obey(value); break;
        case Registers.DR: data = (byte)value; break;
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

    private void Obey(uint command)
    {
        var (bus, reads) = (Mote.Wiring.I2c, (address & SA.RS) != 0);
        var errors = (command & CTRL.START) == 0 || bus.Start(address >> 1, reads) ? 0 : STAT.ERROR | STAT.ADRACK;
        if((command & CTRL.RUN) != 0)
        {
            data = reads ? bus.Read() : data;
            errors |= errors != 0 || reads || bus.Write((byte)data) ? 0 : STAT.ERROR | STAT.DATACK;
        }
        if(bus.Has(address >> 1))
        {
            Mote.Warn("used its I2C bus, whose transfers take no time here, so the CPU's time is too low");
        }
        var stops = (command & CTRL.STOP) != 0 || errors != 0;
        if(stops)
        {
            bus.Stop();
        }
        status = errors | (stops ? STAT.IDLE : STAT.BUSBSY);
    }

    private uint address, data, period, configuration, status;

    private static class SA
    {
        public const uint RS = 1 << 0;
    }

    private static class CTRL
    {
        public const uint RUN = 1 << 0;
        public const uint START = 1 << 1;
        public const uint STOP = 1 << 2;
    }

    // What CTRL reads as.
    private static class STAT
    {
        public const uint ERROR = 1 << 1;
        public const uint ADRACK = 1 << 2;
        public const uint DATACK = 1 << 3;
        public const uint IDLE = 1 << 5;
        public const uint BUSBSY = 1 << 6;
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
