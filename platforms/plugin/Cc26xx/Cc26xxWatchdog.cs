using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The watchdog (TI's hw_wdt.h). It counts at 1.5 MHz, except in standby. Its first time-out interrupts and its second
// resets.
public class Cc26xxWatchdog : Cc26xxBlock
{
    public Cc26xxWatchdog(Mote mote, Cc26xxPrcm prcm) : base(mote)
    {
        this.prcm = prcm;
        timeout = new Alarm(mote, Expire);
        prcm.StandbyChanged += standby => RunFrom(Count, !standby);
    }

    public override void Reset()
    {
        load = uint.MaxValue;
        control = test = 0;
        locked = timedOut = resetWasBlocked = false;
        RunFrom(load);
        IRQ.Unset();
    }

    public GPIO IRQ { get; } = new();

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.LOAD => load,
        Registers.VALUE => Count,
        Registers.CTL => control,
        Registers.RIS or Registers.MIS => Flag(timedOut),
        Registers.TEST => test,
        Registers.INT_CAUS => Flag(timedOut, CAUSE_INTR) | Flag(resetWasBlocked, CAUSE_RESET),
        Registers.LOCK => Flag(locked),
        _ => Unmodelled(offset),
    };

    protected override void WriteRegister(uint offset, uint value)
    {
        switch((Registers)offset)
        {
        case Registers.LOCK: locked = value != Key; break;
        case Registers.LOAD or Registers.CTL when locked: break;
        case Registers.LOAD: RunFrom(load = value); break;
        case Registers.CTL:
            // Once started, only a reset stops it.
            control = value | control & INTEN;
            RunFrom(Count);
            break;
        case Registers.TEST: test = value & (TEST_EN | STALL); break;
        case Registers.ICR:
            timedOut = resetWasBlocked = false;
            IRQ.Unset();
            RunFrom(load);
            break;
        default: Unmodelled(offset); break;
        }
    }

    private void RunFrom(uint count, bool clocked = true)
    {
        stoppedAt = count;
        timeout.At(clocked && (control & INTEN) != 0 ? Mote.Now + (count + 1L) * Period : Ps.Never);
    }

    private void Expire()
    {
        var resets = timedOut && (control & RESEN) != 0;
        if(resets && (test & TEST_EN) == 0)
        {
            prcm.RecordWarmReset(byWatchdog: true);
            Mote.Reboot("the watchdog ran out");
            return;
        }
        RunFrom(load);
        if((control & INTTYPE) == 0)
        {
            IRQ.Set();
        }
        else if(!timedOut)
        {
            prcm.RaiseNmi();
        }
        (timedOut, resetWasBlocked) = (true, resets);
    }

    private uint Count => timeout.IsSet ? (uint)(Math.Max(0, timeout.Time - Mote.Now - 1) / Period) : stoppedAt;

    private readonly Cc26xxPrcm prcm;
    private readonly Alarm timeout;
    private uint load, control, test, stoppedAt;
    private bool locked, timedOut, resetWasBlocked;

    private const long Period = 32 * Ps.Second / (long)Cc26xxPrcm.Hz;
    private const uint Key = 0x1ACCE551;

    // CTL
    private const uint INTEN = 1 << 0, RESEN = 1 << 1, INTTYPE = 1 << 2;

    // TEST and INT_CAUS
    private const uint TEST_EN = 1 << 0, STALL = 1 << 8, CAUSE_INTR = 1 << 0, CAUSE_RESET = 1 << 1;

    private enum Registers : uint
    {
        LOAD = 0x000,
        VALUE = 0x004,
        CTL = 0x008,
        ICR = 0x00C,
        RIS = 0x010,
        MIS = 0x014,
        TEST = 0x418,
        INT_CAUS = 0x41C,
        LOCK = 0xC00,
    }
}
