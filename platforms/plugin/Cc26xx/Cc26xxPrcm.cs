using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Ti;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Power, reset and clock management (TI's hw_prcm.h): power domains, clock gates, and which sleep a WFI leads to.
public partial class Cc26xxPrcm : Cc26xxBlock, ISleepControl
{
    public Cc26xxPrcm(Mote mote, CortexM3 cpu, Nvic nvic, Vims vims, Cc26xxAon aon, Cc26xxAux aux, Cc26xxRtc rtc,
        TiUart uart, TiAesEngine crypto) : base(mote)
    {
        (this.nvic, this.vims, this.uart, this.crypto) = (nvic, vims, uart, crypto);
        (this.cpu, this.aon, this.aux, this.rtc) = (cpu, aon, aux, rtc);
        cpu.SleepControl = this;
        DeclareDraw();
        poweredUp = new Alarm(mote, () => SetDomains(RequestedDomains));
        awake = new Alarm(mote, Resume);
        nvic.ResetRequested += () => RecordWarmReset(byWatchdog: false);
    }

    public override void Reset()
    {
        settings.Clear();
        settings[Registers.PWRPROFSTAT] = 1;
        (watchdogDidReset, watchdogResets) = (watchdogResets, false);
        TimerHz = Hz;
        Array.Clear(gates);
        Array.Clear(loadedGates);
        gates[(int)Registers.RFCCLKG / 4] = loadedGates[(int)Registers.RFCCLKG / 4] = CLK_EN;
        gates[(int)Registers.VIMSCLKG / 4] = VimsClocks;
        (control0, control1) = (0, CPU_ON | VIMS_MODE);
        retention = RAMRETEN_VIMS;
        gatesAreLoaded = true;
        mode = Mode.Run;
        poweredUp.Cancel();
        awake.Cancel();
        ResetDraw();
        SetDomains(0);
    }

    public void EnterSleep(bool deep)
    {
        mode = deep ? Mode.DeepSleep : Mode.Sleep;
        var cpuIsOff = deep && (control1 & CPU_ON) == 0;
        ChooseSleep();
        if(cpuIsOff)
        {
            nvic.SysTick.Hz = 0;
            if((control1 & VIMS_MODE) == 0 && (retention & RAMRETEN_VIMS) == 0)
            {
                vims.Invalidate();
            }
        }
        UpdateClocks();
        if(IsInStandby || state == Shutdown)
        {
            WarnIf(IsInStandby && !aon.RetainsAllRam,
                "entered standby with retention off for part of its RAM. The chip would lose it; here it is kept");
            StandbyChanged?.Invoke(true);
        }
    }

    public void RequestWake(Action resume)
    {
        this.resume = resume;
        // Only a pin ends shutdown, and no interrupt does.
        if(state is Shutdown or Waking)
        {
            return;
        }
        if(!IsInStandby && state != Idle)
        {
            Resume();
            return;
        }
        if(IsInStandby)
        {
            if(!WakeEventIsSelected())
            {
                Mote.Warn("was woken from standby by an event that AON_EVENT does not select; "
                    + "the chip would sleep on");
            }
            StandbyChanged?.Invoke(false);
        }
        awake.After(IsInStandby ? Cc26xxTimes.WakeFromStandby(IsSubGhz) : Cc26xxTimes.WakeFromIdle);
        Draw(Waking);
    }

    public bool Powers(Cc26xxClock clock) => (domains & (IsSerial(clock) ? SERIAL_ON : PERIPH_ON)) != 0;

    public bool Runs(Cc26xxClock clock) => Powers(clock) && IsOpen(clock, mode);

    // Keeps the cause for after the reboot. TI's start-up code has each warm reset turned into a reset of the chip.
    public void RecordWarmReset(bool byWatchdog)
    {
        var likeThePin = (settings.GetValueOrDefault(Registers.WARMRESET) & WR_TO_PINRESET) != 0;
        aon.RecordReset(likeThePin ? Cc26xxAon.ResetSource.PIN_RESET : Cc26xxAon.ResetSource.WARMRESET);
        watchdogResets = byWatchdog && !likeThePin;
    }

    public void RaiseNmi() => nvic.Raise(ArmExceptions.Nmi);

    // On the chip, such an access is a bus fault.
    public void Require(Cc26xxClock clock)
    {
        if(!Runs(clock))
        {
            var name = clock.ToString().ToUpperInvariant();
            throw new MoteFault($"used {name} while its power domain or its clock was off");
        }
    }

    public bool RfCoreIsOn => (domains & RFC_ON) != 0;

    public bool RfCoreIsClocked => (loadedGates[(int)Registers.RFCCLKG / 4] & CLK_EN) != 0;

    // RFCMODEHWOPT, with a bit for each mode that the chip's radio has. The RF core sets it.
    public uint RadioModes { get; set; }

    public double TimerHz { get; private set; } = Hz;

    public event Action DomainsChanged, ClocksChanged;

    public event Action<bool> StandbyChanged;

    public const double Hz = 48e6;

    // PDCTL0 and PDSTAT0
    internal const uint RFC_ON = 1 << 0, SERIAL_ON = 1 << 1, PERIPH_ON = 1 << 2;
    internal const uint Domains0 = RFC_ON | SERIAL_ON | PERIPH_ON;

    // PDCTL1 and PDSTAT1
    internal const uint CPU_ON = 1 << 1, RFC_ON1 = 1 << 2, VIMS_MODE = 1 << 3, BUS_ON = 1 << 4;

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.CLKLOADCTL => Flag(gatesAreLoaded, LOAD_DONE),
        >= Registers.RFCCLKG and <= Registers.I2SCLKGDS => gates[offset / 4],
        Registers.PDCTL0 => control0,
        >= Registers.PDCTL0RFC and <= Registers.PDCTL0PERIPH => Flag((control0 & Alias(offset)) != 0),
        Registers.PDSTAT0 => domains,
        >= Registers.PDSTAT0RFC and <= Registers.PDSTAT0PERIPH => Flag((domains & Alias(offset)) != 0),
        Registers.PDCTL1 => control1,
        >= Registers.PDCTL1CPU and <= Registers.PDCTL1VIMS => Flag((control1 & Alias(offset)) != 0),
        Registers.PDSTAT1 => CPU_ON | VIMS_MODE | BUS_ON | Flag(RfCoreIsOn, RFC_ON1),
        Registers.PDSTAT1RFC => Held(Flag(RfCoreIsOn)),
        Registers.PDSTAT1BUS or Registers.PDSTAT1CPU or Registers.PDSTAT1VIMS => 1,
        Registers.RAMRETEN => retention,
        Registers.RFCMODEHWOPT => RadioModes,
        Registers.WARMRESET => ReadWarmReset(),
        <= Registers.VDCTL or Registers.CPUCLKDIV or Registers.GPTCLKDIV or Registers.RFCMODESEL
            or Registers.PWRPROFSTAT => settings.GetValueOrDefault((Registers)offset),
        _ => Unmodelled(offset),
    };

    protected override long SteadyUntil(uint offset) => (Registers)offset
        is (>= Registers.CLKLOADCTL and <= Registers.I2SCLKGDS) or (>= Registers.PDCTL0 and <= Registers.PDCTL0PERIPH)
        or (>= Registers.PDSTAT0 and <= Registers.PDSTAT0PERIPH)
        or (>= Registers.PDSTAT1 and <= Registers.PDSTAT1VIMS)
        ? Ps.Never
        : Unsteady;

    protected override void WriteRegister(uint offset, uint value)
    {
        switch((Registers)offset)
        {
        case Registers.CLKLOADCTL when (value & LOAD) == 0: break;
        case Registers.CLKLOADCTL:
            gates.CopyTo(loadedGates, 0);
            TimerHz = Hz / (1 << (int)GPTCLKDIV_RATIO.Of(settings.GetValueOrDefault(Registers.GPTCLKDIV)));
            gatesAreLoaded = true;
            FollowGates();
            Review();
            UpdateClocks();
            break;
        case >= Registers.RFCCLKG and <= Registers.I2SCLKGDS:
            gates[offset / 4] = value;
            gatesAreLoaded = false;
            break;
        case Registers.PDCTL0: Request(value & Domains0, control1); break;
        case >= Registers.PDCTL0RFC and <= Registers.PDCTL0PERIPH:
            Request(WithBits(control0, Alias(offset), (value & ON) != 0), control1);
            break;
        case Registers.PDCTL1: Request(control0, value & (CPU_ON | RFC_ON1 | VIMS_MODE)); break;
        case >= Registers.PDCTL1CPU and <= Registers.PDCTL1VIMS:
            Request(control0, WithBits(control1, Alias(offset), (value & ON) != 0));
            break;
        case Registers.RAMRETEN: retention = value; break;
        case Registers.GPTCLKDIV or Registers.CPUCLKDIV:
            settings[(Registers)offset] = value;
            gatesAreLoaded = false;
            break;
        case <= Registers.INFRCLKDIVDS:
            settings[(Registers)offset] = value;
            WarnIf(value != 0, "divided the infrastructure clock, which is ignored, so the watchdog runs too fast");
            break;
        case Registers.RFCMODESEL when (RadioModes >> (int)CURR.Of(value) & 1) == 0:
            Mote.Warn($"selected radio mode {CURR.Of(value)}, which this chip lacks, so its mode is unchanged");
            break;
        case Registers.VDCTL or Registers.WARMRESET or Registers.RFCMODESEL or Registers.PWRPROFSTAT:
            settings[(Registers)offset] = value;
            break;
        default: Unmodelled(offset); break;
        }
    }

    // Reading clears the watchdog's flag.
    private uint ReadWarmReset()
    {
        var value = settings.GetValueOrDefault(Registers.WARMRESET) & WR_TO_PINRESET;
        value |= Flag(watchdogDidReset, WDT_STAT);
        watchdogDidReset = false;
        return value;
    }

    // A domain goes off at once, and takes time to come on.
    private void Request(uint first, uint second)
    {
        (control0, control1) = (first, second);
        if((domains & ~RequestedDomains) != 0)
        {
            SetDomains(domains & RequestedDomains);
        }
        if(domains != RequestedDomains && !poweredUp.IsSet)
        {
            poweredUp.After(Cc26xxTimes.DomainPowerUp);
        }
        Review();
    }

    // The UART, the SSIs, I2C and the AES engine have no retention. GPIO, the timers and the TRNG have.
    private void SetDomains(uint next)
    {
        var lost = domains & ~next;
        domains = next;
        if((lost & SERIAL_ON) != 0)
        {
            uart.Reset();
        }
        if((lost & PERIPH_ON) != 0)
        {
            crypto.Reset();
        }
        Review();
        UpdateClocks();
        DomainsChanged?.Invoke();
    }

    private void UpdateClocks()
    {
        uart.ClockHz = Runs(Cc26xxClock.Uart) ? Hz : 0;
        crypto.ClockHz = Runs(Cc26xxClock.Crypto) ? Hz : 0;
        ClocksChanged?.Invoke();
    }

    private bool WakeEventIsSelected()
    {
        for(var channel = 0; channel < Cc26xxRtc.Channels; channel++)
        {
            var selected = aon.WakesOn(RTC_CH0 + (uint)channel) || aon.WakesOn(RTC_CH0_DLY + (uint)channel);
            if(rtc.HasEvent(channel) && selected)
            {
                return true;
            }
        }
        for(var pin = 0u; pin < AnyPin; pin++)
        {
            if((aon.PinEvents >> (int)pin & 1) != 0 && (aon.WakesOn(pin) || aon.WakesOn(AnyPin)))
            {
                return true;
            }
        }
        return rtc.IRQ.IsSet && aon.WakesOn(RTC_COMB_DLY);
    }

    private void Resume()
    {
        if(state == Waking)
        {
            control1 |= CPU_ON;
            nvic.SysTick.Hz = cpu.Hz;
            rtc.Desynchronise();
        }
        mode = Mode.Run;
        Draw(Ledger.Active);
        UpdateClocks();
        resume();
    }

    // The bit of PDCTL0, PDSTAT0 or PDCTL1 that one of their one-bit aliases stands for.
    private static uint Alias(uint offset) => (Registers)offset switch
    {
        >= Registers.PDCTL1CPU => CPU_ON << (int)(offset - (uint)Registers.PDCTL1CPU) / 4,
        >= Registers.PDSTAT0RFC => RFC_ON << (int)(offset - (uint)Registers.PDSTAT0RFC) / 4,
        _ => RFC_ON << (int)(offset - (uint)Registers.PDCTL0RFC) / 4,
    };

    // The RF core has a bit in both control registers, and either keeps it on.
    private uint RequestedDomains => control0 | Flag((control1 & RFC_ON1) != 0, RFC_ON);

    private readonly CortexM3 cpu;
    private readonly Nvic nvic;
    private readonly Vims vims;
    private readonly Cc26xxAon aon;
    private readonly Cc26xxAux aux;
    private readonly Cc26xxRtc rtc;
    private readonly TiUart uart;
    private readonly TiAesEngine crypto;
    private readonly Alarm poweredUp, awake;
    private readonly Dictionary<Registers, uint> settings = [];
    private readonly uint[] gates = new uint[GateCount], loadedGates = new uint[GateCount];
    private uint control0, control1, domains, retention;
    private bool gatesAreLoaded, watchdogResets, watchdogDidReset;
    private Mode mode;
    private Action resume;

    private static readonly Cc26xxField GPTCLKDIV_RATIO = new(0, 4), CURR = new(0, 3);

    private const int GateCount = (int)Registers.I2SCLKGDS / 4 + 1;
    private const uint ON = 1 << 0, CLK_EN = 1 << 0, VimsClocks = 3, ULDO = 1 << 0, RAMRETEN_VIMS = 3;

    // CLKLOADCTL and WARMRESET
    private const uint LOAD = 1 << 0, LOAD_DONE = 1 << 1, WDT_STAT = 1 << 0, WR_TO_PINRESET = 1 << 2;

    // AON_EVENT's events. Those below the first are single pins.
    private const uint AnyPin = 32, RTC_CH0 = 35, RTC_CH0_DLY = 38, RTC_COMB_DLY = 41;

    // Each peripheral has three gates, in this order.
    private enum Mode
    {
        Run,
        Sleep,
        DeepSleep,
    }

    internal enum Registers : uint
    {
        INFRCLKDIVDS = 0x08,
        VDCTL = 0x0C,
        CLKLOADCTL = 0x28,
        RFCCLKG = 0x2C,
        VIMSCLKG = 0x30,
        SECDMACLKGR = 0x3C,
        GPIOCLKGR = 0x48,
        GPTCLKGR = 0x54,
        I2CCLKGR = 0x60,
        UARTCLKGR = 0x6C,
        SSICLKGR = 0x78,
        I2SCLKGR = 0x84,
        I2SCLKGDS = 0x8C,
        CPUCLKDIV = 0xB8,
        GPTCLKDIV = 0xCC,
        WARMRESET = 0x110,
        PDCTL0 = 0x12C,
        PDCTL0RFC = 0x130,
        PDCTL0PERIPH = 0x138,
        PDSTAT0 = 0x140,
        PDSTAT0RFC = 0x144,
        PDSTAT0PERIPH = 0x14C,
        PDCTL1 = 0x17C,
        PDCTL1CPU = 0x184,
        PDCTL1VIMS = 0x18C,
        PDSTAT1 = 0x194,
        PDSTAT1BUS = 0x198,
        PDSTAT1RFC = 0x19C,
        PDSTAT1CPU = 0x1A0,
        PDSTAT1VIMS = 0x1A4,
        RFCMODESEL = 0x1D0,
        RFCMODEHWOPT = 0x1D4,
        PWRPROFSTAT = 0x1E0,
        RAMRETEN = 0x224,
    }
}
