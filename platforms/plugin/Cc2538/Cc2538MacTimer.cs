using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The radio's MAC timer: 16 bits at 32 MHz, and an overflow counter of 24 bits that counts its periods. Each has
// a period, two compare values and a capture, which is taken at every start-of-frame delimiter.
// The counts and the flags are brought up to date only when software looks, or an enabled interrupt is due.
public sealed class Cc2538MacTimer : MotePeripheral
{
    public Cc2538MacTimer(Mote mote, Cc2538SysCtrl system) : base(mote)
    {
        this.system = system;
        due = new Alarm(mote, Update);
        synchronised = new Alarm(mote, () => FollowRun(synchronous: true));
        system.ClocksChanged += () =>
        {
            if(running)
            {
                Update();
            }
        };
    }

    public override void Reset()
    {
        Array.Clear(timer);
        Array.Clear(overflow);
        synchronised.Cancel();
        (control, running, stoppedAt) = (MTCTRL.SYNC, false, Ps.Never);
        events = select = mask = flags = latchedTimer = latchedOverflow = written = 0;
        (clock, edge, delta) = (default, 0, 0);
        Update();
    }

    public override uint Read(uint offset, int size)
    {
        var register = (Registers)offset;
        CatchUp();
        switch(register)
        {
        case Registers.MTCSPCFG: return events;
        case Registers.MTCTRL: return control | Flag(running, MTCTRL.STATE);
        case Registers.MTIRQM: return mask;
        case Registers.MTIRQF: return flags;
        case Registers.MTMSEL: return select;
        case Registers.MTM0 or Registers.MTM1 when TimerChoice < timer.Length:
            if(register == Registers.MTM0 && TimerChoice == Count)
            {
                latchedTimer = timer[Count];
                latchedOverflow = Has(control, MTCTRL.LATCH_MODE) ? overflow[Count] : latchedOverflow;
            }
            return ByteOf(TimerChoice == Count ? latchedTimer : timer[TimerChoice], ByteIndex(register));
        case >= Registers.MTMOVF2 and <= Registers.MTMOVF0 when OverflowChoice < overflow.Length:
            if(register == Registers.MTMOVF0 && OverflowChoice == Count && !Has(control, MTCTRL.LATCH_MODE))
            {
                latchedOverflow = overflow[Count];
            }
            return ByteOf(OverflowChoice == Count ? latchedOverflow : overflow[OverflowChoice], ByteIndex(register));
        default: return Unmodelled(offset);
        }
    }

    public override void Write(uint offset, int size, uint value)
    {
        var register = (Registers)offset;
        CatchUp();
        switch(register)
        {
        case Registers.MTCSPCFG: events = (byte)value; break;
        case Registers.MTCTRL: Control(value); break;
        case Registers.MTIRQM: mask = value & MTIRQF.ALL; break;
        case Registers.MTIRQF: flags &= value; break;
        case Registers.MTMSEL: select = value & (MTMSEL.TIMER | MTMSEL.OVERFLOW); break;
        case Registers.MTM0 when TimerChoice == Count: written = (byte)value; break;
        case Registers.MTM1 when TimerChoice == Count && running: delta = WithByte(written, 1, value); break;
        case Registers.MTM1 when TimerChoice == Count: timer[Count] = WithByte(written, 1, value); break;
        case Registers.MTM0 or Registers.MTM1 when TimerChoice < timer.Length:
            timer[TimerChoice] = WithByte(timer[TimerChoice], ByteIndex(register), value);
            break;
        case >= Registers.MTMOVF2 and <= Registers.MTMOVF0 when OverflowChoice < overflow.Length:
            overflow[OverflowChoice] = WithByte(overflow[OverflowChoice], ByteIndex(register), value);
            break;
        default: Unmodelled(offset); break;
        }
        Update();
    }

    public void Capture()
    {
        CatchUp();
        (timer[Captured], overflow[Captured]) = (timer[Count], overflow[Count]);
    }

    // When that many more periods will have ended. Ps.Never while the timer is stopped.
    public long PeriodEnd(int periods)
    {
        CatchUp();
        var ticks = TicksToOverflow(periods);
        if(synchronised.IsSet && !running)
        {
            return new Clock(system.RadioHz, synchronised.Time).TimeOf(ticks);
        }
        return clock.Hz > 0 ? clock.TimeOf(edge + delta + ticks) : Ps.Never;
    }

    private static int ByteIndex(Registers register) =>
        (int)(register <= Registers.MTM1 ? register - Registers.MTM0 : Registers.MTMOVF0 - register) / 4;

    // How many steps take a counter that wraps at `length` from one value to the next time that it has another.
    private static long Steps(long from, long to, long length) => (to - from % length - 1 + length) % length + 1;

    private void Control(uint value)
    {
        control = value & (MTCTRL.RUN | MTCTRL.SYNC | MTCTRL.LATCH_MODE);
        synchronised.Cancel();
        if(running == Has(control, MTCTRL.RUN))
        {
            return;
        }
        if(Has(control, MTCTRL.SYNC))
        {
            synchronised.At(system.SlowClock.TimeOf(system.SlowClock.EdgeAt(Mote.Now) + 1));
        }
        else
        {
            FollowRun(synchronous: false);
        }
    }

    // A synchronous start makes up for the time since a synchronous stop, which the sleep timer has counted.
    private void FollowRun(bool synchronous)
    {
        CatchUp();
        running = !running;
        if(running && synchronous && stoppedAt != Ps.Never)
        {
            Advance(new Clock(NominalHz, stoppedAt).EdgeAt(Mote.Now));
        }
        stoppedAt = synchronous && !running ? Mote.Now : Ps.Never;
        Update();
    }

    private void CatchUp()
    {
        var passed = clock.Hz > 0 ? clock.EdgeAt(Mote.Now) - edge : 0;
        if(passed <= 0)
        {
            return;
        }
        var halted = Math.Min(passed, delta);
        edge += passed;
        delta -= halted;
        for(var flag = 1u; flag < MTIRQF.ALL; flag <<= 1)
        {
            flags |= Flag(!Has(flags, flag) && TicksTo(flag) <= passed - halted, flag);
        }
        Advance(passed - halted);
    }

    private void Advance(long ticks)
    {
        var (periods, count) = Math.DivRem(timer[Count] % Length + ticks, Length);
        timer[Count] = (uint)count;
        overflow[Count] = (uint)((overflow[Count] + periods) % OverflowLength);
    }

    // Follows the clock, drives the interrupt line, and plans the next interrupt.
    private void Update()
    {
        CatchUp();
        var hz = running ? system.RadioHz : 0;
        if(hz != clock.Hz)
        {
            (clock, edge) = (hz > 0 ? new Clock(hz, Mote.Now) : default, 0);
        }
        var ticks = long.MaxValue;
        for(var flag = 1u; flag <= mask; flag <<= 1)
        {
            ticks = Has(mask & ~flags, flag) ? Math.Min(ticks, TicksTo(flag)) : ticks;
        }
        due.At(hz > 0 && ticks != long.MaxValue ? clock.TimeOf(edge + delta + ticks) : Ps.Never);
        system.Interrupt(Irq, Has(flags, mask));
    }

    // long.MaxValue for a compare value that is never reached.
    private long TicksTo(uint flag) => flag switch
    {
        MTIRQF.PERF => TicksToOverflow(1),
        MTIRQF.COMPARE1F => TicksToCount(timer[Compare1]),
        MTIRQF.COMPARE2F => TicksToCount(timer[Compare2]),
        MTIRQF.OVF_PERF => TicksToOverflowCount(0),
        MTIRQF.OVF_COMPARE1F => TicksToOverflowCount(overflow[Compare1]),
        _ => TicksToOverflowCount(overflow[Compare2]),
    };

    private long TicksToCount(uint value) => value < Length ? Steps(timer[Count], value, Length) : long.MaxValue;

    private long TicksToOverflowCount(uint value) =>
        value < OverflowLength ? TicksToOverflow(Steps(overflow[Count], value, OverflowLength)) : long.MaxValue;

    private long TicksToOverflow(long periods) => periods * Length - timer[Count] % Length;

    private long Length => timer[Period] == 0 ? 1 << 16 : timer[Period];

    private long OverflowLength => overflow[Period] == 0 ? 1 << 24 : overflow[Period];

    private uint TimerChoice => Field(select, MTMSEL.TIMER);

    private uint OverflowChoice => Field(select, MTMSEL.OVERFLOW);

    private readonly Cc2538SysCtrl system;
    private readonly Alarm due, synchronised;
    private readonly uint[] timer = new uint[5], overflow = new uint[5];
    private Clock clock;
    private bool running;
    private uint events, control, select, mask, flags, latchedTimer, latchedOverflow, written;

    // The clock's edge that the counts are for, the ticks for which the timer is still to halt, and its last
    // synchronous stop.
    private long edge, delta, stoppedAt;

    private const int Irq = 146, NominalHz = 32_000_000;

    // What MTMSEL selects, as places in `timer` and `overflow`.
    private const uint Count = 0, Captured = 1, Period = 2, Compare1 = 3, Compare2 = 4;

    private static class MTCTRL
    {
        public const uint RUN = 1 << 0;
        public const uint SYNC = 1 << 1;
        public const uint STATE = 1 << 2;
        public const uint LATCH_MODE = 1 << 3;
    }

    // MTIRQM has the same bits.
    private static class MTIRQF
    {
        public const uint PERF = 1 << 0;
        public const uint COMPARE1F = 1 << 1;
        public const uint COMPARE2F = 1 << 2;
        public const uint OVF_PERF = 1 << 3;
        public const uint OVF_COMPARE1F = 1 << 4;
        public const uint OVF_COMPARE2F = 1 << 5;
        public const uint ALL = 0x3F;
    }

    private static class MTMSEL
    {
        public const uint TIMER = 7;
        public const uint OVERFLOW = 7 << 4;
    }

    private enum Registers : uint
    {
        MTCSPCFG = 0x00,
        MTCTRL = 0x04,
        MTIRQM = 0x08,
        MTIRQF = 0x0C,
        MTMSEL = 0x10,
        MTM0 = 0x14,
        MTM1 = 0x18,
        MTMOVF2 = 0x1C,
        MTMOVF0 = 0x24,
    }
}
