using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// A USCI as a UART or an SPI master (SLAU144, chapters 15 and 16). It keeps its clock on in any low-power mode.
public class Msp430Usci : Msp430Serial
{
    public Msp430Usci(
        Mote mote, Msp430Core cpu, Msp430Clocks clocks, Msp430InterruptFlags flags, int address, uint receiveFlag)
        : base(mote, cpu, flags, receiveFlag)
    {
        (this.clocks, this.address) = (clocks, (uint)address);
        cpu.Memory.Map(this, (address, RegisterCount));
    }

    public override void Reset()
    {
        Array.Clear(registers);
        this[Registers.UCxCTL1] = UCSWRST;
        Halt();
    }

    public override uint Read(uint offset, int size)
    {
        var register = (Registers)(offset % RegisterCount);
        if(register == Registers.UCxRXBUF)
        {
            Flags.Set(ReceiveFlag, false);
            this[Registers.UCxSTAT] &= ~UCOE;
            ShowStatus();
        }
        return register == Registers.UCxSTAT ? Status : this[register];
    }

    public override long SteadyUntil(uint offset, int size) =>
        (Registers)(offset % RegisterCount) == Registers.UCxRXBUF ? Unsteady : Ps.Never;

    public override void Write(uint offset, int size, uint value)
    {
        var register = (Registers)(offset % RegisterCount);
        var wasInReset = IsInReset;
        this[register] = register == Registers.UCxSTAT ? value & ~UCBUSY : value;
        if(register == Registers.UCxCTL1 && (IsInReset || wasInReset))
        {
            Halt();
        }
        else if(register == Registers.UCxTXBUF && !IsInReset)
        {
            WarnOfMode();
            Flags.Set(TransmitFlag, false);
            Send((byte)value);
        }
        ShowStatus();
    }

    protected sealed override void Receive(byte value)
    {
        if(!IsInReset)
        {
            this[Registers.UCxSTAT] |= Flags.IsSet(ReceiveFlag) ? UCOE : 0;
            this[Registers.UCxRXBUF] = value;
            Flags.Set(ReceiveFlag, true);
            ShowStatus();
        }
    }

    protected override void Halt()
    {
        base.Halt();
        Flags.Disable(IsInReset ? ReceiveFlag | TransmitFlag : 0);
        Flags.Set(ReceiveFlag, false);
        Flags.Set(TransmitFlag, true);
        ShowStatus();
    }

    protected sealed override void ShowStatus() => Cpu.Show(address + (uint)Registers.UCxSTAT, Status, ShowsStatus);

    // False for one that has more in UCxSTAT than Status does.
    protected bool ShowsStatus { get; init; } = true;

    protected bool Has(Registers register, uint bits) => (this[register] & bits) != 0;

    protected uint this[Registers register]
    {
        get => registers[(int)register];
        set => registers[(int)register] = value;
    }

    protected virtual bool IsModelled => Has(Registers.UCxCTL0, UCSYNC)
        ? Has(Registers.UCxCTL0, UCMST) && !IsI2c
        : Has(Registers.UCxCTL1, UCSSEL) && !Has(Registers.UCxCTL0, UCMODE);

    protected bool IsI2c => (this[Registers.UCxCTL0] & (UCMODE | UCSYNC)) == (UCMODE | UCSYNC);

    protected sealed override uint Prescaler => Math.Max(1, this[Registers.UCxBR1] << 8 | this[Registers.UCxBR0]);

    protected bool IsInReset => Has(Registers.UCxCTL1, UCSWRST);

    // UCxCTL0. UCSPB is a UART's, and UCMST that of the other modes.
    protected const uint UCPEN = 0x80, UCMSB = 0x20, UC7BIT = 0x10, UCSPB = 0x08, UCMST = 0x08;
    protected const uint UCMODE = 0x06, UCSYNC = 0x01;

    // UCBxI2CIE stands where a USCI_A has UCAxMCTL.
    protected enum Registers { UCxCTL0, UCxCTL1, UCxBR0, UCxBR1, UCAxMCTL, UCxSTAT, UCxRXBUF, UCxTXBUF }

    protected sealed override void FinishByte(byte value)
    {
        var isSpi = Has(Registers.UCxCTL0, UCSYNC);
        var answer = isSpi ? InBitOrder(Spi.Exchange(InBitOrder(value))) : value;
        if(!isSpi)
        {
            Line?.Send(value);
        }
        if(Has(Registers.UCxSTAT, UCLISTEN))
        {
            Receive(value);
        }
        else if(isSpi)
        {
            Receive(answer);
        }
    }

    private uint Status => this[Registers.UCxSTAT] | (IsBusy ? UCBUSY : 0);

    private byte InBitOrder(byte value) =>
        Has(Registers.UCxCTL0, UCMSB) ? value : BitHelper.ReverseBits(value);

    private void WarnOfMode()
    {
        if(!IsModelled)
        {
            Mote.Warn("sent on a USCI in a mode that is not modelled: as a slave, on an outside clock, as I2C on "
                + "USCI_B0, or as a UART with addresses or automatic baud rate. Bytes go out as in the plain mode, "
                + "so their times may be wrong and the firmware may wait for ever");
        }
    }

    protected sealed override Msp430ClockLine Source =>
        (this[Registers.UCxCTL1] & UCSSEL) == UCSSEL_ACLK ? clocks.Aclk : clocks.Smclk;

    protected sealed override double PeriodsPerByte
    {
        get
        {
            var dataBits = Has(Registers.UCxCTL0, UC7BIT) ? 7 : 8;
            if(Has(Registers.UCxCTL0, UCSYNC))
            {
                return dataBits * Prescaler;
            }
            var parityBits = Has(Registers.UCxCTL0, UCPEN) ? 1 : 0;
            var stopBits = Has(Registers.UCxCTL0, UCSPB) ? 2 : 1;
            var modulation = this[Registers.UCAxMCTL];
            var whole = (modulation & UCOS16) != 0 ? 16 * Prescaler + (modulation & UCBRF) / UCBRF0 : Prescaler;
            var eighths = (modulation & UCBRS) / UCBRS0;
            return (1 + dataBits + parityBits + stopBits) * (whole + eighths / 8.0);
        }
    }

    private readonly Msp430Clocks clocks;
    private readonly uint address;
    private readonly uint[] registers = new uint[RegisterCount];

    private const int RegisterCount = 8;

    // The bits of UCxCTL1, UCAxMCTL and UCxSTAT.
    private const uint UCSSEL = 0xC0, UCSSEL_ACLK = 0x40, UCSWRST = 0x01;
    private const uint UCBRF = 0xF0, UCBRF0 = 0x10, UCBRS = 0x0E, UCBRS0 = 0x02, UCOS16 = 0x01;
    private const uint UCLISTEN = 0x80, UCOE = 0x20, UCBUSY = 0x01;
}
