namespace Antmicro.Renode.Peripherals.Motewatt;

// What the main CPU uses of the AUX domain: its clocks (AUX_WUC), a semaphore (AUX_SMPH) and the oscillators
// (DDI_0_OSC). The CPU runs at 48 MHz from either high-frequency source, and the 32 kHz clock is the board's crystal
// from the start.
public sealed class Cc26xxAux(Mote mote, Cc26xxAon aon) : Cc26xxBlock(mote)
{
    public override void Reset()
    {
        Array.Clear(wakeUpControl);
        Array.Clear(oscillators);
        RunsOnCrystal = false;
        crystalReady = Ps.Never;
    }

    // The radio needs this.
    public bool RunsOnCrystal { get; private set; }

    public bool CrystalIsOn => crystalReady != Ps.Never;

    public event Action CrystalChanged;

    // DDI_0_OSC's CTL0 and STAT0
    internal const uint SCLK_HF_SRC_SEL = 1 << 0, ALLOW_SCLK_HF_SWITCHING = 1 << 16;
    internal const uint PENDINGSCLKHFSWITCHING = 1 << 0, XOSC_HF_EN = 1 << 15, SCLK_HF_SRC = 1 << 28;

    // AUX_WUC's requests for power and for clocks
    internal const uint REQ = 1 << 0, ACK = 1 << 1;

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        // Each clock's acknowledgement follows its request.
        Registers.ADCCLKCTL or Registers.TDCCLKCTL or Registers.REFCLKCTL =>
            Flag((wakeUpControl[offset / 4] & REQ) != 0, REQ | ACK),
        Registers.CLKLFACK => wakeUpControl[(int)Registers.CLKLFREQ / 4],
        <= Registers.MODCLKEN1 => wakeUpControl[offset / 4],
        Registers.SMPH0 => 1,
        Registers.STAT0 => OscillatorStatus,
        >= Registers.CTL0 and < Registers.STAT0 => Oscillators[offset % Window / 4],
        _ => Unmodelled(offset),
    };

    protected override void WriteRegister(uint offset, uint value)
    {
        switch((Registers)offset)
        {
        case <= Registers.MODCLKEN1: wakeUpControl[offset / 4] = value; break;
        case Registers.SMPH0: break;
        case >= Registers.CTL0 and < Registers.SET: Change(offset % Window, uint.MaxValue, value); break;
        case >= Registers.SET and < Registers.CLR: Change(offset % Window, value, value); break;
        case >= Registers.CLR and < Registers.CLR + Window: Change(offset % Window, value, 0); break;
        default: Unmodelled(offset); break;
        }
    }

    // A masked write carries its mask in its upper half and its data in the lower, for 4, 8 or 16 bits of a register.
    public override void Write(uint offset, int size, uint value)
    {
        if((Registers)offset is >= Registers.MASK4B and < Registers.MASK16B + 2 * Window)
        {
            var (bits, shift) = (4 * size, 4 * (int)(offset & 7));
            var register = offset % (2 * Window) / 8 * 4;
            var mask = new Cc26xxField(bits, bits).Of(value);
            Change(register, mask << shift, value << shift);
        }
        else if((Registers)offset < Registers.ADI4)
        {
            base.Write(offset, size, value);
        }
    }

    private uint OscillatorStatus => SCLK_LF_SRC.Holding(SCLK_LF_SRC_SEL.Of(Oscillators[0]))
        | Flag(RunsOnCrystal, SCLK_HF_SRC)
        | Flag(CrystalIsOn, XOSC_HF_EN)
        | Flag(SwitchIsPending, PENDINGSCLKHFSWITCHING);

    private void Change(uint register, uint mask, uint value)
    {
        Oscillators[register / 4] = Oscillators[register / 4] & ~mask | value & mask;
        var wasOn = CrystalIsOn;
        if(SwitchIsPending && (oscillators[0] & ALLOW_SCLK_HF_SWITCHING) != 0)
        {
            RunsOnCrystal = WantsCrystal;
        }
        var isNeeded = WantsCrystal || RunsOnCrystal;
        crystalReady = isNeeded ? Math.Min(crystalReady, Mote.Now + Cc26xxTimes.CrystalStart) : Ps.Never;
        if(CrystalIsOn != wasOn)
        {
            CrystalChanged?.Invoke();
        }
    }

    private uint[] Oscillators => aon.AuxIsOn
        ? oscillators
        : throw new MoteFault("used the oscillators' registers while the AUX domain was off");

    private bool WantsCrystal => (oscillators[0] & SCLK_HF_SRC_SEL) != 0;

    private bool SwitchIsPending => WantsCrystal != RunsOnCrystal && (RunsOnCrystal || Mote.Now >= crystalReady);

    private readonly uint[] wakeUpControl = new uint[(int)Registers.MODCLKEN1 / 4 + 1];
    private readonly uint[] oscillators = new uint[Window / 4];
    private long crystalReady;

    private static readonly Cc26xxField SCLK_LF_SRC_SEL = new(2, 2), SCLK_LF_SRC = new(29, 2);

    // The oscillators' registers repeat at this distance, to be written, set, cleared or masked.
    private const uint Window = 0x40;

    internal enum Registers : uint
    {
        MODCLKEN0 = 0x00,
        PWROFFREQ = 0x04,
        PWRDWNREQ = 0x08,
        CLKLFREQ = 0x10,
        CLKLFACK = 0x14,
        ADCCLKCTL = 0x30,
        TDCCLKCTL = 0x34,
        REFCLKCTL = 0x38,
        MODCLKEN1 = 0x5C,
        SMPH0 = 0x2000,
        CTL0 = 0x4000,
        STAT0 = 0x4034,
        SET = 0x4040,
        CLR = 0x4080,
        MASK4B = 0x4100,
        MASK16B = 0x4200,
        // Analogue trims, whose writes change nothing here.
        ADI4 = 0x5000,
    }
}
