using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiTimerHalf;

namespace Antmicro.Renode.Peripherals.Motes.Ti;

// The four general-purpose timers of a CC2538 or a CC26xx, 4 KB apart, each of two halves. One-shot and periodic
// counting is modelled, with its time-out and match interrupts; capture and PWM are not.
public abstract class TiTimers(Mote mote, Nvic nvic, int[] firstIrqs) : MotePeripheral(mote)
{
    public override void Reset()
    {
        for(var timer = 0; timer < configurations.Length; timer++)
        {
            Reset(timer);
        }
    }

    public override uint Read(uint offset, int size)
    {
        var timer = (int)(offset / TimerBytes);
        var (a, b) = (Half(timer, 0), Half(timer, 1));
        return (Registers)(offset % TimerBytes) switch
        {
            Registers.CFG => configurations[timer],
            Registers.TAMR => a.Mode,
            Registers.TBMR => b.Mode,
            Registers.CTL => Flag(a.Enabled, CTL.TAEN) | Flag(b.Enabled, CTL.TBEN),
            Registers.IMR => Bits(a.Unmasked, b.Unmasked),
            Registers.RIS => Bits(a.Raised, b.Raised),
            Registers.MIS => Bits(a.Raised & a.Unmasked, b.Raised & b.Unmasked),
            Registers.ICR => 0,
            Registers.TAILR => a.Load,
            Registers.TBILR => b.Load,
            Registers.TAMATCHR => a.Match,
            Registers.TBMATCHR => b.Match,
            Registers.TAPR => a.Prescaler,
            Registers.TBPR => b.Prescaler,
            Registers.TAR or Registers.TAV => a.Value,
            Registers.TBR or Registers.TBV => b.Value,
            _ => Unmodelled(offset),
        };
    }

    public override long SteadyUntil(uint offset, int size) =>
        (Registers)(offset % TimerBytes) is Registers.CTL or Registers.RIS or Registers.MIS ? Ps.Never : Unsteady;

    public override void Write(uint offset, int size, uint value)
    {
        var timer = (int)(offset / TimerBytes);
        var (a, b) = (Half(timer, 0), Half(timer, 1));
        var forA = EventsIn(value, IMR.TATOIM, IMR.TAMIM);
        var forB = EventsIn(value, IMR.TBTOIM, IMR.TBMIM);
        switch((Registers)(offset % TimerBytes))
        {
        case Registers.CFG:
            configurations[timer] = value & CFG.GPTMCFG;
            a.Wide = !Has(value, CFG.SPLIT);
            if(configurations[timer] == CFG.REAL_TIME_CLOCK)
            {
                Mote.Warn("made a general-purpose timer a real-time clock, which is not modelled: "
                    + "it counts the system clock, and so runs far too fast");
            }
            break;
        case Registers.TAMR: a.Mode = value; break;
        case Registers.TBMR: b.Mode = value; break;
        case Registers.CTL: (a.Enabled, b.Enabled) = (Has(value, CTL.TAEN), Has(value, CTL.TBEN)); break;
        case Registers.IMR when value == Bits(forA, forB): (a.Unmasked, b.Unmasked) = (forA, forB); break;
        case Registers.ICR: (a.Raised, b.Raised) = (a.Raised & ~forA, b.Raised & ~forB); break;
        case Registers.TAILR: a.Load = value; break;
        case Registers.TBILR: b.Load = value; break;
        case Registers.TAMATCHR: a.Match = value; break;
        case Registers.TBMATCHR: b.Match = value; break;
        case Registers.TAPR: a.Prescaler = (byte)value; break;
        case Registers.TBPR: b.Prescaler = (byte)value; break;
        default: Unmodelled(offset); break;
        }
    }

    protected void Reset(int timer)
    {
        configurations[timer] = 0;
        halves[2 * timer]?.Reset();
        halves[2 * timer + 1]?.Reset();
    }

    // The rate of a timer's clock, or 0 if it has none.
    protected abstract double GatedHz(int timer);

    // The chip calls this when GatedHz may have changed.
    protected void ClocksChanged()
    {
        foreach(var half in halves)
        {
            half?.FollowClock();
        }
    }

    private static uint Bits(Events a, Events b) =>
        Flag(a.HasFlag(Events.TimeOut), IMR.TATOIM)
        | Flag(a.HasFlag(Events.Match), IMR.TAMIM)
        | Flag(b.HasFlag(Events.TimeOut), IMR.TBTOIM)
        | Flag(b.HasFlag(Events.Match), IMR.TBMIM);

    private static Events EventsIn(uint value, uint timeOut, uint match) =>
        (Has(value, timeOut) ? Events.TimeOut : 0) | (Has(value, match) ? Events.Match : 0);

    // Made at first use, since each follows every change of the clocks.
    private TiTimerHalf Half(int timer, int half) => halves[2 * timer + half] ??= Create(timer, half);

    private TiTimerHalf Create(int timer, int half) =>
        new(Mote, () => GatedHz(timer), level => nvic.OnGPIO(firstIrqs[timer] + half, level), wide: half == 0);

    private readonly TiTimerHalf[] halves = new TiTimerHalf[8];
    private readonly uint[] configurations = new uint[4];

    private const uint TimerBytes = 0x1000;

    private static class CFG
    {
        public const uint GPTMCFG = 7;
        public const uint REAL_TIME_CLOCK = 1;
        public const uint SPLIT = 4;
    }

    private static class CTL
    {
        public const uint TAEN = 1 << 0;
        public const uint TBEN = 1 << 8;
    }

    // RIS, MIS and ICR have the same bits.
    private static class IMR
    {
        public const uint TATOIM = 1 << 0;
        public const uint TAMIM = 1 << 4;
        public const uint TBTOIM = 1 << 8;
        public const uint TBMIM = 1 << 11;
    }

    private enum Registers : uint
    {
        CFG = 0x00,
        TAMR = 0x04,
        TBMR = 0x08,
        CTL = 0x0C,
        IMR = 0x18,
        RIS = 0x1C,
        MIS = 0x20,
        ICR = 0x24,
        TAILR = 0x28,
        TBILR = 0x2C,
        TAMATCHR = 0x30,
        TBMATCHR = 0x34,
        TAPR = 0x38,
        TBPR = 0x3C,
        TAR = 0x48,
        TBR = 0x4C,
        TAV = 0x50,
        TBV = 0x54,
    }
}
