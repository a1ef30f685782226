using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The watchdog (TI's hw_wdt.h). It counts at 1.5 MHz, except in standby. Its first time-out interrupts and its second
// resets.
public sealed class Cc26xxWatchdog : Cc26xxBlock
{
    public Cc26xxWatchdog(Mote mote, Cc26xxPrcm prcm) : base(mote)
    {
        timeout = new Alarm(mote, Expire);
        prcm.StandbyChanged += standby => RunFrom(Count, !standby);
    }

    public override void Reset()
    {
        (load, control, locked) = (uint.MaxValue, 0, false);
        RunFrom(load);
        IRQ.Unset();
    }

    public GPIO IRQ { get; } = new();

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.LOAD => load,
        Registers.VALUE => Count,
        Registers.CTL => control,
        Registers.RIS or Registers.MIS => Flag(IRQ.IsSet),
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
        case Registers.ICR:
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
        if(IRQ.IsSet && (control & RESEN) != 0)
        {
            Mote.Reboot("the watchdog ran out");
            return;
        }
        RunFrom(load);
        IRQ.Set();
    }

    private uint Count => timeout.IsSet ? (uint)(Math.Max(0, timeout.Time - Mote.Now - 1) / Period) : stoppedAt;

    private readonly Alarm timeout;
    private uint load, control, stoppedAt;
    private bool locked;

    private const long Period = 32 * Ps.Second / (long)Cc26xxPrcm.Hz;
    private const uint Key = 0x1ACCE551;

    // CTL
    private const uint INTEN = 1 << 0, RESEN = 1 << 1;

    private enum Registers : uint
    {
        LOAD = 0x000,
        VALUE = 0x004,
        CTL = 0x008,
        ICR = 0x00C,
        RIS = 0x010,
        MIS = 0x014,
        LOCK = 0xC00,
    }
}
