namespace Antmicro.Renode.Peripherals.Motewatt;

// The always-on domain apart from its clock: AON_SYSCTL, AON_WUC, AON_EVENT, AON_IOC and AON_BATMON (TI's hw_aon_*.h).
// Most of it sets up supplies, and only keeps what is written. The battery monitor reads 3 V and 25 degrees.
public sealed class Cc26xxAon(Mote mote) : Cc26xxBlock(mote)
{
    public override void Reset()
    {
        settings.Clear();
        settings[Registers.MCUWUSEL] = NoEvents;
        settings[Registers.IOCLATCH] = IOCLATCH_EN;
    }

    // Whether that event of the always-on fabric is one of the four that end standby.
    public bool WakesOn(uint source) =>
        BitConverter.GetBytes(settings[Registers.MCUWUSEL] & NoEvents).Contains((byte)source);

    public bool AuxIsOn => (settings.GetValueOrDefault(Registers.AUXCTL) & AUX_FORCE_ON) != 0;

    // The pins hold their levels, whatever the GPIO block says.
    public bool PinsAreFrozen => (settings[Registers.IOCLATCH] & IOCLATCH_EN) == 0;

    public event Action LatchChanged;

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.PWRSTAT => MCU_PD_ON | Flag(AuxIsOn, AUX_PD_ON | AUX_BUS_CONNECTED | AUX_RESET_DONE),
        Registers.BAT => BAT_INT.Holding(Volts),
        Registers.TEMP => TEMP_INT.Holding(Celsius),
        Registers.BATUPD or Registers.TEMPUPD => 1,
        var register when Enum.IsDefined(register) => settings.GetValueOrDefault(register),
        _ => Unmodelled(offset),
    };

    protected override void WriteRegister(uint offset, uint value)
    {
        var register = (Registers)offset;
        if(!Enum.IsDefined(register))
        {
            Unmodelled(offset);
            return;
        }
        settings[register] = value;
        switch(register)
        {
        case Registers.IOCLATCH: LatchChanged?.Invoke(); break;
        case Registers.RESETCTL when (value & SYSRESET) != 0: Mote.Reboot("it asked for a system reset"); break;
        case Registers.SHUTDOWN when value != 0:
            Mote.Warn("asked for shutdown, which is not modelled and is booked as a lighter sleep");
            break;
        }
    }

    private readonly Dictionary<Registers, uint> settings = [];

    private static readonly Cc26xxField BAT_INT = new(8, 3), TEMP_INT = new(8, 9);

    private const uint Volts = 3, Celsius = 25;

    // RESETCTL, AUXCTL and IOCLATCH
    private const uint SYSRESET = 1u << 31, AUX_FORCE_ON = 1 << 0, IOCLATCH_EN = 1 << 0;

    // PWRSTAT
    private const uint AUX_RESET_DONE = 1 << 1, AUX_BUS_CONNECTED = 1 << 2, MCU_PD_ON = 1 << 4, AUX_PD_ON = 1 << 5;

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
        BATMON_CTL = 0x5000,
        MEASCFG = 0x5004,
        FLASHPUMPP0 = 0x5024,
        BAT = 0x5028,
        BATUPD = 0x502C,
        TEMP = 0x5030,
        TEMPUPD = 0x5034,
    }
}
