namespace Antmicro.Renode.Peripherals.Motewatt;

// SSI0 (TI's hw_ssi.h) as a polled master with nothing on its bus: each word takes its time, and zero comes back.
// That is what firmware sees of a LaunchPad's flash chip once it is powered down.
public sealed class Cc26xxSsi(Mote mote, Cc26xxPrcm prcm) : Cc26xxBlock(mote)
{
    public override void Reset()
    {
        arrivals.Clear();
        format = control = prescaler = 0;
    }

    // CR0
    internal static readonly Cc26xxField DSS = new(0, 4), FRF = new(4, 2), SPH_SPO = new(6, 2), SCR = new(8, 8);

    // SR
    internal const uint TFE = 1 << 0, TNF = 1 << 1, RNE = 1 << 2, RFF = 1 << 3, BSY = 1 << 4;

    protected override uint ReadRegister(uint offset)
    {
        prcm.Require(Cc26xxClock.Ssi0);
        var (sending, received) = (arrivals.Count(time => time > Mote.Now), arrivals.Count(time => time <= Mote.Now));
        switch((Registers)offset)
        {
        case Registers.CR0: return format;
        case Registers.CR1: return control;
        case Registers.DR:
            arrivals.RemoveRange(0, Math.Min(received, 1));
            return 0;
        case Registers.SR:
            return Flag(sending == 0, TFE) | Flag(sending < Depth, TNF) | Flag(sending > 0, BSY)
                | Flag(received > 0, RNE) | Flag(received >= Depth, RFF);
        case Registers.CPSR:
            return prescaler;
        case Registers.IMSC: return 0;
        default: return Unmodelled(offset);
        }
    }

    protected override void WriteRegister(uint offset, uint value)
    {
        prcm.Require(Cc26xxClock.Ssi0);
        switch((Registers)offset)
        {
        case Registers.CR0: format = value; break;
        case Registers.CR1: control = value; break;
        case Registers.DR:
            var cycles = (DSS.Of(format) + 1) * prescaler * (SCR.Of(format) + 1);
            arrivals.Add(Math.Max(Mote.Now, arrivals.LastOrDefault()) + (long)(cycles / Cc26xxPrcm.Hz * Ps.Second));
            arrivals.RemoveRange(0, Math.Max(0, arrivals.Count - 2 * Depth));
            break;
        case Registers.CPSR: prescaler = value & 0xFE; break;
        case Registers.IMSC when value == 0: break;
        case Registers.ICR: break;
        default: Unmodelled(offset); break;
        }
    }

    // When each word that was sent, and has not been read back, is complete.
    private readonly List<long> arrivals = [];
    private uint format, control, prescaler;

    private const int Depth = 8;

    internal enum Registers : uint
    {
        CR0 = 0x00,
        CR1 = 0x04,
        DR = 0x08,
        SR = 0x0C,
        CPSR = 0x10,
        IMSC = 0x14,
        ICR = 0x20,
    }
}
