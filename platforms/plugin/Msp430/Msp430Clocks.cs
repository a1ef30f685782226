namespace Antmicro.Renode.Peripherals.Motewatt;

// The basic clock module+ (SLAU144, chapter 5), with a 32 kHz crystal and no XT2.
// The DCO of each real chip has a curve of its own. This one has MSPSim's, a straight line, so that firmware
// runs as fast as in Cooja; and it has calibration bytes to match, as a real chip does.
public sealed class Msp430Clocks : MotePeripheral
{
    public Msp430Clocks(Mote mote, Msp430Core cpu) : base(mote)
    {
        this.cpu = cpu;
        Aclk = new Msp430ClockLine(mote);
        Smclk = new Msp430ClockLine(mote);
        cpu.ClocksGated += Gate;
        cpu.Memory.Map(this, ((int)Registers.BCSCTL3, 1), ((int)Registers.DCOCTL, 3));
        Calibrate(CALDCO_8MHZ, 8e6);
        Calibrate(CALDCO_1MHZ, 1e6);
    }

    public override void Reset()
    {
        dcoctl = 3 << DCOx;
        bcsctl1 = XT2OFF | 4;
        bcsctl2 = 0;
        bcsctl3 = XCAP0;
        Tune();
        Gate(true, true);
    }

    public override uint Read(uint offset, int size) => Register(offset);

    public override void Write(uint offset, int size, uint value)
    {
        // No oscillator is ever at fault.
        Register(offset) = offset == (uint)Registers.BCSCTL3 ? value & ~(XT2OF | LFXT1OF) : value;
        Tune();
    }

    public Msp430ClockLine Aclk { get; }

    public Msp430ClockLine Smclk { get; }

    private void Calibrate(uint address, double hz)
    {
        var step = (int)Math.Round((hz - LowestHz) / StepHz);
        var bytes = cpu.Memory.Lower.AsSpan((int)(address - Msp430Memory.LowerStart));
        BitConverter.TryWriteBytes(bytes, (ushort)(XT2OFF << 8 | (uint)step));
    }

    private void Gate(bool smclk, bool aclk)
    {
        Smclk.Gate(smclk);
        Aclk.Gate(aclk);
    }

    private void Tune()
    {
        if((bcsctl1 & (XTS | RSEL3)) != 0 || (bcsctl2 & (SELM1 | SELS | DCOR)) != 0)
        {
            Mote.Warn("chose a clock that is not modelled: MCLK and SMCLK come from the DCO, "
                + "with the low three bits of RSEL, at up to 9 MHz");
        }
        var dcoHz = LowestHz + StepHz * ((bcsctl1 & RSEL & ~RSEL3) << 8 | dcoctl);
        var lowHz = (bcsctl3 & LFXT1S) == LFXT1S_VLO ? VloHz : Mote.Crystal(CrystalHz).Hz;
        var mclkHz = dcoHz / Divider(bcsctl2, DIVMx);
        if(mclkHz != cpu.Hz)
        {
            cpu.Hz = mclkHz;
        }
        Smclk.Tune(dcoHz / Divider(bcsctl2, DIVSx));
        Aclk.Tune(lowHz / Divider(bcsctl1, DIVAx));
    }

    private static int Divider(uint register, int position) => 1 << (int)(register >> position & 3);

    private ref uint Register(uint offset)
    {
        switch((Registers)offset)
        {
        case Registers.DCOCTL: return ref dcoctl;
        case Registers.BCSCTL1: return ref bcsctl1;
        case Registers.BCSCTL2: return ref bcsctl2;
        default: return ref bcsctl3;
        }
    }

    private readonly Msp430Core cpu;
    private uint dcoctl, bcsctl1, bcsctl2, bcsctl3;

    private const double LowestHz = 1000, StepHz = 4394, VloHz = 12000, CrystalHz = 32768;
    private const uint CALDCO_8MHZ = 0x10FC, CALDCO_1MHZ = 0x10FE;

    // The bits of BCSCTL1, BCSCTL2 and BCSCTL3, and then the lowest bits of fields.
    private const uint XT2OFF = 0x80, XTS = 0x40, RSEL = 0x0F, RSEL3 = 0x08;
    private const uint SELM1 = 0x80, SELS = 0x08, DCOR = 0x01;
    private const uint LFXT1S = 0x30, LFXT1S_VLO = 0x20, XCAP0 = 0x04, XT2OF = 0x02, LFXT1OF = 0x01;
    private const int DCOx = 5, DIVAx = 4, DIVMx = 4, DIVSx = 1;

    private enum Registers
    {
        BCSCTL3 = 0x53,
        DCOCTL = 0x56,
        BCSCTL1 = 0x57,
        BCSCTL2 = 0x58,
    }
}
