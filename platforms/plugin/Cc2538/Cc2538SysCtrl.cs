using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Ti;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// SYS_CTRL: the two fast oscillators, the clock gates, the power modes PM0 to PM3, and the interrupt map.
public partial class Cc2538SysCtrl : MotePeripheral, ISleepControl, IGPIOReceiver
{
    public Cc2538SysCtrl(
        Mote mote, CortexM3 cpu, Nvic nvic, MoteMemory sram, TiUart uart0, TiUart uart1, TiAesEngine crypto)
        : base(mote)
    {
        (this.cpu, this.nvic, this.sram, this.crypto) = (cpu, nvic, sram, crypto);
        uarts = [uart0, uart1];
        cpu.SleepControl = this;
        DeclareDraw();
        sourceChange = new Alarm(mote, () =>
        {
            OnCrystal = WantsCrystal;
            FollowControl();
        });
        awake = new Alarm(mote, FinishWaking);
        mote.LostPower += () => nextCause = ResetCause.PowerOn;
        Array.ForEach(uarts, uart => uart.ClockSelected += ClockUarts);
    }

    public override void Reset()
    {
        InReset = true;
        (SlowClock, slowOnRc) = (Mote.Crystal(SlowHz), false);
        heldBack.Clear();
        Array.Clear(settings);
        (this[Registers.CLOCK_CTRL], this[Registers.IWE]) = (CLOCK.AT_RESET, IWE.ALL);
        (cause, nextCause) = (nextCause, ResetCause.Software);
        (PowerMode, OnCrystal, gateOffset) = (0, false, RCGC);
        (crystalReady, rcReady) = (Ps.Never, Mote.Now);
        crystalStopped = Mote.Now - RingDown;
        awake.Cancel();
        ResetDraw();
        FollowControl();
        InReset = false;
    }

    public override uint Read(uint offset, int size) => (Registers)offset switch
    {
        Registers.CLOCK_STA => Status,
        Registers.CLD => this[Registers.CLD] | CLD.VALID,
        var register when IsSetting(register) => this[register],
        _ => Unmodelled(offset),
    };

    public override long SteadyUntil(uint offset, int size) => (Registers)offset switch
    {
        Registers.CLOCK_STA => Math.Min(NextSlowClockLevel, NextOscillatorReady),
        var register => IsSetting(register) ? Ps.Never : Unsteady,
    };

    public override long BitsSteadyUntil(uint offset, uint bits) =>
        (Registers)offset == Registers.CLOCK_STA && !Has(bits, CLOCK.SYNC_32K)
            ? NextOscillatorReady
            : SteadyUntil(offset, 4);

    public override void Write(uint offset, int size, uint value)
    {
        var register = (Registers)offset;
        if(!IsSetting(register))
        {
            Unmodelled(offset);
        }
        else if(register == Registers.PWRDBG && Has(value, PWRDBG.FORCE_WARM_RESET))
        {
            Reboot(ResetCause.Software);
        }
        else
        {
            this[register] = value;
            ResetBlocks(register, value);
            FollowGates(register);
            FollowControl();
        }
    }

    public void EnterSleep(bool deep)
    {
        var mode = deep ? (int)(this[Registers.PMCTL] & PMCTL.PM) : 0;
        if(mode == 0)
        {
            ChooseGates(deep ? DCGC : SCGC);
            return;
        }
        gateOffset = DCGC;
        DrawWithoutClocks(mode);
        (OnCrystal, rcReady) = (false, Ps.Never);
        PowerCrystal(false);
        sourceChange.Cancel();
        if(mode >= 2)
        {
            sram.Bytes.AsSpan(0, UnretainedBytes).Fill(0xA5);
            crypto.Reset();
        }
        EnterMode(mode);
        Distribute();
    }

    public void RequestWake(Action resume)
    {
        if(PowerMode == 0)
        {
            ChooseGates(RCGC);
            resume();
            return;
        }
        this.resume = resume;
        Mote.Power.Cpu = "waking";
        awake.After(PowerMode == 1 ? WakeFromPm1 : WakeFromPm2);
    }

    // The rate of a peripheral's clock in the current mode, or 0 if it has none.
    public double GatedHz(Gate gate, int bit) => Has(this[(Registers)gate + gateOffset], 1u << bit) ? SystemHz : 0;

    // The RF core takes the oscillator undivided. 0 if it has no clock.
    public double RadioHz => GatedHz(Gate.Radio, 0) == 0 ? 0 : OnCrystal ? CrystalHz : CrystalHz / 2;

    // Drives an interrupt line, given by its number in the regular map.
    public void Interrupt(int line, bool level)
    {
        if(PowerMode > 0 && Has(WakeSource(line), ~this[Registers.IWE]))
        {
            heldBack.Add((line, level));
            return;
        }
        var remapped = line >= FirstRemapped && Has(this[Registers.I_MAP], I_MAP.ALTMAP);
        nvic.OnGPIO(remapped ? AlternateLines[line - FirstRemapped] : line, level);
    }

    void IGPIOReceiver.OnGPIO(int number, bool value) => Interrupt(number, value);

    public void Reboot(ResetCause reason)
    {
        nextCause = reason;
        Mote.Reboot(reason == ResetCause.Watchdog ? "its watchdog ran out" : "the firmware asked for a reset");
    }

    // The 32 kHz clock. Its edges keep their numbers when its source changes.
    public Clock SlowClock
    {
        get;
        private set => (field, SlowEdges) = (value, new EdgeCounter(Mote, value));
    }

    public EdgeCounter SlowEdges { get; private set; }

    // 0 while the fast clocks run, whether or not the core does; otherwise 1 to 3.
    public int PowerMode { get; private set; }

    public bool OnCrystal { get; private set; }

    // The chip is being reset, and the other blocks are about to be.
    public bool InReset { get; private set; }

    public event Action SlowClockChanged;

    // With the number of the timer that SRGPT resets.
    public event Action<int> TimerReset;

    // Any of what RadioHz, OnCrystal and PowerMode give may have changed, or the timers' GatedHz.
    public event Action ClocksChanged, TimerClocksChanged;

    // From and to.
    public event Action<int, int> PowerModeChanged;

    // The offset of a group's RCGC register. SCGC and DCGC follow it.
    public enum Gate : uint
    {
        Timers = 0x08,
        Ssi = 0x18,
        Uarts = 0x28,
        I2c = 0x38,
        Security = 0x48,
        Radio = 0xA8,
    }

    public enum ResetCause : uint
    {
        PowerOn = 0,
        Watchdog = 2,
        Software = 3,
    }

    // Into PM0 or out of it. That comes at every tick, and most clocks then stay as they are.
    private void ChooseGates(uint offset)
    {
        (var before, gateOffset) = (gateOffset, offset);
        if(Differs(Gate.Uarts) || Differs(Gate.Security) || Differs(Gate.Radio))
        {
            Distribute();
            return;
        }
        DrawWithClocks();
        if(Differs(Gate.Timers))
        {
            TimerClocksChanged?.Invoke();
        }

        bool Differs(Gate gate) => this[(Registers)gate + before] != this[(Registers)gate + offset];
    }

    private void FinishWaking()
    {
        (gateOffset, rcReady) = (RCGC, Mote.Now);
        EnterMode(0);
        FollowControl();
        heldBack.ForEach(change => Interrupt(change.Line, change.Level));
        heldBack.Clear();
        resume();
    }

    // The bit of IWE that lets an interrupt line end PM1 to PM3, or 0.
    private static uint WakeSource(int line) =>
        line == Cc2538SleepTimer.Irq ? IWE.SM_TIMER_IWE : line < GpioPorts ? IWE.PORT_A_IWE << line : 0;

    private void ResetBlocks(Registers register, uint value)
    {
        for(var bit = 0; bit < 4; bit++)
        {
            switch(register)
            {
            case var _ when !Has(value, 1u << bit): break;
            case Registers.SRGPT: TimerReset?.Invoke(bit); break;
            case Registers.SRUART when bit < uarts.Length: uarts[bit].Reset(); break;
            case Registers.SRSEC when bit == AesBit: crypto.Reset(); break;
            }
        }
    }

    // The 32 kHz RC oscillator has its nominal rate here until the 32 MHz crystal has calibrated it.
    private void FollowSlowSource()
    {
        var onRc = Has(Control, CLOCK.OSC32K) && (slowOnRc || (OnCrystal && !Has(Control, CLOCK.OSC32K_CALDIS)));
        if(onRc != slowOnRc)
        {
            slowOnRc = onRc;
            var edge = SlowClock.EdgeAt(Mote.Now);
            var hz = Mote.Crystal(onRc ? CalibratedRcHz : SlowHz).Hz;
            SlowClock = new Clock(hz, SlowClock.TimeOf(edge) - new Clock(hz).TimeOf(edge));
            SlowClockChanged?.Invoke();
        }
    }

    private void EnterMode(int mode)
    {
        var before = PowerMode;
        PowerMode = mode;
        PowerModeChanged?.Invoke(before, mode);
    }

    // Starts and stops the oscillators as CLOCK_CTRL asks. The source changes once the new one is stable.
    private void FollowControl()
    {
        var both = !Has(Control, CLOCK.OSC_PD) || WantsCrystal != OnCrystal;
        PowerCrystal(both || OnCrystal);
        rcReady = both || !OnCrystal ? Math.Min(rcReady, Mote.Now + RcStartUp) : Ps.Never;
        var wantedReady = WantsCrystal ? crystalReady : rcReady;
        sourceChange.At(WantsCrystal == OnCrystal ? Ps.Never : Math.Max(Mote.Now, wantedReady));
        FollowSlowSource();
        if(cpu.Hz != SystemHz)
        {
            cpu.Hz = SystemHz;
        }
        Distribute();
    }

    // A crystal rings on after its amplifier stops, so after a short pause it has less amplitude to regain.
    private void PowerCrystal(bool on)
    {
        if(on && crystalReady == Ps.Never)
        {
            var lost = Math.Min((double)(Mote.Now - crystalStopped) / RingDown, 1);
            crystalReady = Mote.Now + CrystalSettling + (long)(lost * (CrystalStartUp - CrystalSettling));
        }
        else if(!on)
        {
            crystalStopped = crystalReady <= Mote.Now ? Mote.Now : crystalStopped;
            crystalReady = Ps.Never;
        }
    }

    private void Distribute()
    {
        if(PowerMode == 0)
        {
            DrawWithClocks();
        }
        if(nvic.SysTick.Hz != SystemHz)
        {
            nvic.SysTick.Hz = SystemHz;
        }
        ClockUarts();
        crypto.ClockHz = GatedHz(Gate.Security, AesBit);
        TimerClocksChanged?.Invoke();
        ClocksChanged?.Invoke();
    }

    private void ClockUarts()
    {
        for(var i = 0; i < uarts.Length; i++)
        {
            var hz = GatedHz(Gate.Uarts, i);
            uarts[i].ClockHz = hz > 0 && uarts[i].UsesIoClock ? CrystalHz >> (int)Divider(CLOCK.IO_DIV) : hz;
        }
    }

    // A field of CLOCK_CTRL, as it takes effect: the RC oscillator gives 16 MHz at most.
    private uint Divider(uint field) => Math.Max(Field(Control, field), OnCrystal ? 0u : 1);

    private static bool IsSetting(Registers register) => register
        is Registers.CLOCK_CTRL or (>= Registers.RCGCGPT and <= Registers.SRCRC) or Registers.PWRDBG or Registers.CLD
        or Registers.IWE or Registers.I_MAP or (>= Registers.RCGCRFC and <= Registers.EMUOVR);

    private ref uint this[Registers register] => ref settings[(uint)register / 4];

    private uint Control => this[Registers.CLOCK_CTRL];

    private bool WantsCrystal => !Has(Control, CLOCK.OSC);

    private double SystemHz => PowerMode > 0 ? 0 : CrystalHz >> (int)Divider(CLOCK.SYS_DIV);

    private bool SlowClockIsHigh => Mote.Now - SlowEdges.EdgeTime < HalfSlowPeriod;

    private long NextOscillatorReady => Math.Min(IfAhead(rcReady), IfAhead(crystalReady));

    private long NextSlowClockLevel => SlowClockIsHigh ? SlowEdges.EdgeTime + HalfSlowPeriod : SlowEdges.NextEdgeTime;

    private uint Status =>
        InField(Divider(CLOCK.SYS_DIV), CLOCK.SYS_DIV)
        | InField(Divider(CLOCK.IO_DIV), CLOCK.IO_DIV)
        | Flag(!OnCrystal, CLOCK.OSC)
        | Control & (CLOCK.OSC_PD | CLOCK.OSC32K | CLOCK.OSC32K_CALDIS)
        | Flag(Mote.Now >= rcReady, CLOCK.HSOSC_STB)
        | Flag(Mote.Now >= crystalReady, CLOCK.XOSC_STB)
        | Flag(sourceChange.IsSet, CLOCK.SOURCE_CHANGE)
        | InField((uint)cause, CLOCK.RST)
        | Flag(SlowClockIsHigh, CLOCK.SYNC_32K);

    private readonly CortexM3 cpu;
    private readonly Nvic nvic;
    private readonly MoteMemory sram;
    private readonly TiUart[] uarts;
    private readonly TiAesEngine crypto;
    private readonly Alarm sourceChange, awake;
    private readonly uint[] settings = new uint[(uint)Registers.EMUOVR / 4 + 1];
    private Action resume;
    private bool slowOnRc;
    private ResetCause cause, nextCause;

    // What happened on lines that IWE keeps from waking the chip. The NVIC sees it once something else has.
    private readonly List<(int Line, bool Level)> heldBack = [];

    // When each oscillator is, or was, stable. Ps.Never while it is off.
    private long crystalReady, rcReady;
    private long crystalStopped;

    // From a group's RCGC register to the one that applies now.
    private uint gateOffset;

    private static readonly int[] AlternateLines = [26, 27, 30, 31, 32, 33];

    // Typical times of the datasheet (SWRS096D, sections 5.5 to 5.11).
    private const long CrystalStartUp = 300 * Ps.Microsecond, RcStartUp = 10 * Ps.Microsecond;
    private const long WakeFromPm1 = 4 * Ps.Microsecond, WakeFromPm2 = 136 * Ps.Microsecond;

    // Assumed: the wait that even a ringing crystal gets, and how long it takes to fall silent (a Q of about 50,000).
    private const long CrystalSettling = 64 * Ps.Microsecond, RingDown = 5 * Ps.Millisecond;

    private const int CrystalHz = 32_000_000, SlowHz = 32768;
    private const long HalfSlowPeriod = Ps.Second / (2 * SlowHz);

    // 32.753 kHz in the datasheet, from memory and not verified.
    private const double CalibratedRcHz = CrystalHz / 977.0;

    private const int AesBit = 1, GpioPorts = 4, FirstRemapped = 141, UnretainedBytes = 0x4000;
    private const uint RCGC = 0, SCGC = 4, DCGC = 8;

    // CLOCK_CTRL and CLOCK_STA. OSC selects the RC oscillator, and OSC_PD stops the one that is not selected.
    private static class CLOCK
    {
        public const uint SYS_DIV = 7;
        public const uint IO_DIV = 7 << 8;
        public const uint OSC = 1 << 16;
        public const uint OSC_PD = 1 << 17;
        public const uint HSOSC_STB = 1 << 18;
        public const uint XOSC_STB = 1 << 19;
        public const uint SOURCE_CHANGE = 1 << 20;
        public const uint AMP_DET = 1 << 21;
        public const uint RST = 3 << 22;
        public const uint OSC32K = 1 << 24;
        public const uint OSC32K_CALDIS = 1 << 25;
        public const uint SYNC_32K = 1 << 26;
        public const uint AT_RESET = OSC32K | AMP_DET | OSC_PD | OSC | 1 << 8 | 1;
    }

    private static class PMCTL
    {
        public const uint PM = 3;
    }

    private static class PWRDBG
    {
        public const uint FORCE_WARM_RESET = 1 << 3;
    }

    private static class CLD
    {
        public const uint VALID = 1 << 8;
    }

    private static class IWE
    {
        public const uint PORT_A_IWE = 1 << 0;
        public const uint SM_TIMER_IWE = 1 << 5;
        public const uint ALL = 0x3F;
    }

    private static class I_MAP
    {
        public const uint ALTMAP = 1 << 0;
    }

    private enum Registers : uint
    {
        CLOCK_CTRL = 0x00,
        CLOCK_STA = 0x04,
        RCGCGPT = 0x08,
        SRGPT = 0x14,
        SRUART = 0x34,
        SRSEC = 0x54,
        PMCTL = 0x58,
        SRCRC = 0x5C,
        PWRDBG = 0x74,
        CLD = 0x80,
        IWE = 0x94,
        I_MAP = 0x98,
        RCGCRFC = 0xA8,
        EMUOVR = 0xB4,
    }
}
