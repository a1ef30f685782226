using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The random number generator (TI's hw_trng.h). Its numbers follow from the run's seed, and each takes its configured
// samples.
public sealed class Cc26xxTrng : Cc26xxBlock
{
    public Cc26xxTrng(Mote mote, Cc26xxPrcm prcm) : base(mote)
    {
        this.prcm = prcm;
        sampled = new Alarm(mote, () =>
        {
            Mote.Random.NextBytes(number);
            ready = true;
            Update();
        });
    }

    public override void Reset()
    {
        (control, configuration, mask, ready) = (0, 0, 0, false);
        Update();
    }

    public GPIO IRQ { get; } = new();

    // IRQFLAGSTAT, IRQFLAGMASK and IRQFLAGCLR
    internal const uint RDY = 1 << 0, NEED_CLOCK = 1u << 31;

    protected override uint ReadRegister(uint offset)
    {
        prcm.Require(Cc26xxClock.Trng);
        return (Registers)offset switch
        {
            Registers.OUT0 or Registers.OUT1 => BitConverter.ToUInt32(number, (int)offset),
            Registers.IRQFLAGSTAT => Flag(ready, RDY) | Flag(sampled.IsSet, NEED_CLOCK),
            Registers.IRQFLAGMASK => mask,
            Registers.CTL => control,
            Registers.CFG0 => configuration,
            Registers.IRQFLAGCLR or Registers.SWRESET => 0,
            _ => Unmodelled(offset),
        };
    }

    protected override void WriteRegister(uint offset, uint value)
    {
        prcm.Require(Cc26xxClock.Trng);
        switch((Registers)offset)
        {
        case Registers.IRQFLAGMASK: mask = value; break;
        case Registers.IRQFLAGCLR: ready &= (value & RDY) == 0; break;
        case Registers.CTL: control = value; break;
        case Registers.CFG0: configuration = value; break;
        case Registers.SWRESET: Reset(); break;
        default: Unmodelled(offset); break;
        }
        Update();
    }

    private void Update()
    {
        if((control & TRNG_EN) == 0 || ready)
        {
            sampled.Cancel();
        }
        else if(!sampled.IsSet)
        {
            // The least number of samples, in 64s, or else the most, in 256s, of which zero means 2^16.
            var (least, most) = (MIN_REFILL_CYCLES.Of(configuration), MAX_REFILL_CYCLES.Of(configuration));
            var samples = least != 0 ? 64.0 * least : 256.0 * (most != 0 ? most : 0x10000);
            sampled.After((long)(samples * (SMPL_DIV.Of(configuration) + 1) / Cc26xxPrcm.Hz * Ps.Second));
        }
        IRQ.Set(ready && (mask & RDY) != 0);
    }

    private readonly Cc26xxPrcm prcm;
    private readonly Alarm sampled;
    private readonly byte[] number = new byte[8];
    private uint control, configuration, mask;
    private bool ready;

    // CFG0
    private static readonly Cc26xxField MIN_REFILL_CYCLES = new(0, 8), MAX_REFILL_CYCLES = new(16, 16);
    private static readonly Cc26xxField SMPL_DIV = new(8, 4);

    // CTL
    private const uint TRNG_EN = 1 << 10;

    internal enum Registers : uint
    {
        OUT0 = 0x00,
        OUT1 = 0x04,
        IRQFLAGSTAT = 0x08,
        IRQFLAGMASK = 0x0C,
        IRQFLAGCLR = 0x10,
        CTL = 0x14,
        CFG0 = 0x18,
        SWRESET = 0x1FF0,
    }
}
