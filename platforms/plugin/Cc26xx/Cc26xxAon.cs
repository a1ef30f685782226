using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The always-on domain apart from its clock: AON_SYSCTL, AON_WUC, AON_EVENT, AON_IOC and AON_BATMON (TI's hw_aon_*.h).
// Most of it sets up supplies, and only keeps what is written. The battery monitor reads 3 V and 25 degrees.
public class Cc26xxAon(Mote mote) : Cc26xxBlock(mote)
{
    public override void Reset()
    {
        settings = AtReset();
        (resetSource, nextResetSource) = (nextResetSource, ResetSource.PWR_ON);
        (leftShutdown, leavesShutdown) = (leavesShutdown, false);
        (AuxIsOn, WantsShutdown, ForbidsPowerDown, KeepsJtagOn, powerControl) = (false, false, false, true, null);
        (auxIsUp ??= new Alarm(Mote, () => { })).Cancel();
    }

    // What RESETCTL will say after the reboot that is about to come.
    public void RecordReset(ResetSource source) => nextResetSource = source;

    public void RecordWakeFromShutdown() => leavesShutdown = true;

    // Whether the DC/DC converter feeds VDDR, and not the linear regulator. Null until the firmware has chosen.
    public bool? UsesConverter(bool inStandby) =>
        powerControl is { } control ? (control & (inStandby ? DCDC_EN : DCDC_ACTIVE)) != 0 : null;

    // Whether that event of the always-on fabric is one of the four that end standby.
    public bool WakesOn(uint source) =>
        BitConverter.GetBytes(settings[Registers.MCUWUSEL] & NoEvents).Contains((byte)source);

    public bool AuxIsOn { get; private set; }

    public bool WantsShutdown { get; private set; }

    public bool ForbidsPowerDown { get; private set; }

    public bool KeepsJtagOn { get; private set; }

    // The pins hold their levels, whatever the GPIO block says.
    public bool PinsAreFrozen =>
        (settings[Registers.IOCLATCH] & IOCLATCH_EN) == 0 || (settings[Registers.SLEEPCTL] & IO_PAD_SLEEP_DIS) == 0;

    public bool RetainsAllRam => (settings[Registers.MCUCFG] & SRAM_RET_EN) == SRAM_RET_EN;

    // The pins that have seen an edge. The GPIO block keeps this up to date.
    public uint PinEvents { get; set; }

    public event Action LatchChanged, SuppliesChanged;

    public enum ResetSource : uint
    {
        PWR_ON = 0,
        PIN_RESET = 1,
        SYSRESET = 6,
        WARMRESET = 7,
    }

    // RESETCTL
    internal const uint SYSRESET = 1u << 31;

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.PWRSTAT => MCU_PD_ON
            | Flag(AuxIsOn && !auxIsUp.IsSet, AUX_PD_ON | AUX_BUS_CONNECTED | AUX_RESET_DONE)
            | Flag(KeepsJtagOn, JTAG_PD_ON),
        Registers.RESETCTL => RESET_SRC.Replace(settings[Registers.RESETCTL], (uint)resetSource)
            | Flag(leftShutdown, WU_FROM_SD | GPIO_WU_FROM_SD),
        // Its flags are cleared by writing 1, and tell of resets of the CPU's domain alone.
        Registers.CTL1 => 0,
        Registers.BAT => BAT_INT.Holding(Volts),
        Registers.TEMP => TEMP_INT.Holding(Celsius),
        Registers.BATUPD or Registers.TEMPUPD => 1,
        var register => settings.TryGetValue(register, out var value) ? value : Unmodelled(offset),
    };

    protected override long SteadyUntil(uint offset) => (Registers)offset == Registers.PWRSTAT ? Ps.Never : Unsteady;

    protected override void WriteRegister(uint offset, uint value)
    {
        var register = (Registers)offset;
        if(!settings.ContainsKey(register))
        {
            Unmodelled(offset);
            return;
        }
        settings[register] = value;
        switch(register)
        {
        case Registers.IOCLATCH or Registers.SLEEPCTL: LatchChanged?.Invoke(); break;
        case Registers.RESETCTL when (value & SYSRESET) != 0:
            RecordReset(ResetSource.SYSRESET);
            Mote.Reboot("it asked for a system reset");
            break;
        case Registers.AUXCTL:
            WarnIf((value & SCE_RUN_EN) != 0,
                "started the sensor controller, which is not modelled. Its program does not run, so it never "
                + "wakes the CPU and its current is left out");
            if(AuxIsOn != ((value & AUX_FORCE_ON) != 0))
            {
                AuxIsOn = !AuxIsOn;
                auxIsUp.At(AuxIsOn ? Mote.Now + Cc26xxTimes.AuxPowerUp : Ps.Never);
                SuppliesChanged?.Invoke();
            }
            break;
        case Registers.CTL0:
            ForbidsPowerDown = (value & PWR_DWN_DIS) != 0;
            SuppliesChanged?.Invoke();
            break;
        case Registers.PWRCTL:
            powerControl = value;
            SuppliesChanged?.Invoke();
            break;
        case Registers.JTAGCFG: KeepsJtagOn = (value & JTAG_PD_FORCE_ON) != 0; break;
        case Registers.SHUTDOWN: WantsShutdown = (value & SHUTDOWN_EN) != 0; break;
        }
    }

    private static Dictionary<Registers, uint> AtReset()
    {
        var all = ResetValues.ToDictionary();
        Array.ForEach(Enum.GetValues<Registers>(), register => all.TryAdd(register, 0));
        return all;
    }

    // It has every register that is modelled.
    private Dictionary<Registers, uint> settings = AtReset();
    private ResetSource resetSource, nextResetSource;
    private bool leftShutdown, leavesShutdown;
    private uint? powerControl;
    private Alarm auxIsUp;

    // The manual's reset values that are not zero (SWCU117), and SLEEPCTL as the boot code leaves it.
    private static readonly (Registers Register, uint Value)[] ResetValues =
    [
        (Registers.RESETCTL, 0xE0), (Registers.SLEEPCTL, IO_PAD_SLEEP_DIS), (Registers.AUXCLK, 1),
        (Registers.MCUCFG, SRAM_RET_EN), (Registers.AUXCFG, 1), (Registers.JTAGCFG, JTAG_PD_FORCE_ON),
        (Registers.MCUWUSEL, NoEvents), (Registers.AUXWUSEL, NoEvents >> 8), (Registers.IOSTRMIN, 3),
        (Registers.IOSTRMED, 6), (Registers.IOSTRMAX, 5), (Registers.IOCLATCH, IOCLATCH_EN), (Registers.CLK32KCTL, 1),
    ];

    private static readonly Cc26xxField BAT_INT = new(8, 3), TEMP_INT = new(8, 9), RESET_SRC = new(1, 3);

    private const uint Volts = 3, Celsius = 25;

    // PWRCTL, RESETCTL, SHUTDOWN and CTL0
    private const uint DCDC_EN = 1 << 0, DCDC_ACTIVE = 1 << 2, GPIO_WU_FROM_SD = 1 << 14, WU_FROM_SD = 1 << 15;
    private const uint SHUTDOWN_EN = 1 << 0, PWR_DWN_DIS = 1 << 8;

    // SLEEPCTL and IOCLATCH
    private const uint IO_PAD_SLEEP_DIS = 1 << 0, IOCLATCH_EN = 1 << 0;

    // AUXCTL, MCUCFG and JTAGCFG
    private const uint AUX_FORCE_ON = 1 << 0, SCE_RUN_EN = 1 << 2, SRAM_RET_EN = 0xF, JTAG_PD_FORCE_ON = 1 << 8;

    // PWRSTAT
    private const uint AUX_RESET_DONE = 1 << 1, AUX_BUS_CONNECTED = 1 << 2, MCU_PD_ON = 1 << 4, AUX_PD_ON = 1 << 5;
    private const uint JTAG_PD_ON = 1 << 6;

    // MCUWUSEL has an event's number in the low six bits of each byte, and all ones stands for none.
    private const uint NoEvents = 0x3F3F3F3F;

    internal enum Registers : uint
    {
        PWRCTL = 0x0000,
        RESETCTL = 0x0004,
        SLEEPCTL = 0x0008,
        MCUCLK = 0x1000,
        AUXCLK = 0x1004,
        MCUCFG = 0x1008,
        AUXCFG = 0x100C,
        AUXCTL = 0x1010,
        PWRSTAT = 0x1014,
        SHUTDOWN = 0x1018,
        CTL0 = 0x1020,
        CTL1 = 0x1024,
        RECHARGECFG = 0x1030,
        RECHARGESTAT = 0x1034,
        OSCCFG = 0x1038,
        JTAGCFG = 0x1040,
        MCUWUSEL = 0x3000,
        AUXWUSEL = 0x3004,
        IOSTRMIN = 0x4000,
        IOSTRMED = 0x4004,
        IOSTRMAX = 0x4008,
        IOCLATCH = 0x400C,
        CLK32KCTL = 0x4010,
        BATMON_CTL = 0x5000,
        MEASCFG = 0x5004,
        FLASHPUMPP0 = 0x5024,
        BAT = 0x5028,
        BATUPD = 0x502C,
        TEMP = 0x5030,
        TEMPUPD = 0x5034,
    }
}
