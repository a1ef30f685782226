using Antmicro.Renode.Peripherals.Motes.Buses;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// A USCI_B as an I2C master (SLAU144, chapter 17). Transfers take their time, and count as acknowledged
// whether or not a device is there.
public sealed class Msp430I2c : Msp430Usci
{
    public Msp430I2c(
        Mote mote, Msp430Core cpu, Msp430Clocks clocks, Msp430InterruptFlags flags, int address, uint receiveFlag,
        int ownAddress) : base(mote, cpu, clocks, flags, address, receiveFlag)
    {
        (bus, ShowsStatus) = (mote.Wiring.I2c, false);
        onBus = new Alarm(mote, FinishStep);
        cpu.Memory.Map(this, (ownAddress, 4));
    }

    public override uint Read(uint offset, int size)
    {
        if(offset >= WordRegisters)
        {
            return addresses[offset / 2 % 2];
        }
        var value = base.Read(offset, size);
        Proceed();
        return value;
    }

    // A read may set the bus going.
    public override long SteadyUntil(uint offset, int size) => MayProceed ? Unsteady : base.SteadyUntil(offset, size);

    public override void Write(uint offset, int size, uint value)
    {
        if(offset >= WordRegisters)
        {
            addresses[offset / 2 % 2] = value;
            return;
        }
        base.Write(offset, size, value);
        Proceed();
    }

    protected override void Send(byte value)
    {
        hasByte = IsI2c;
        if(!IsI2c)
        {
            base.Send(value);
        }
    }

    protected override void Halt()
    {
        base.Halt();
        doing = Step.Nothing;
        hasByte = false;
        onBus.Cancel();
        this[Registers.UCxSTAT] &= ~UCBBUSY;
        Flags.Set(TransmitFlag, !IsI2c);
    }

    protected override bool IsModelled => Has(Registers.UCxCTL0, UCMST);

    private bool MayProceed => IsI2c && !IsInReset && !onBus.IsSet;

    // Starts whatever comes next on the bus, unless the master waits for the firmware.
    private void Proceed()
    {
        if(!MayProceed)
        {
            return;
        }
        doing = NextStep();
        if(doing == Step.Nothing)
        {
            return;
        }
        this[Registers.UCxSTAT] |= UCBBUSY;
        onWire = (byte)this[Registers.UCxTXBUF];
        hasByte &= doing != Step.Transmit;
        if(Has(Registers.UCxCTL1, UCTR) && !hasByte && !Has(Registers.UCxCTL1, UCTXSTP))
        {
            Flags.Set(TransmitFlag, true);
        }
        onBus.After(Duration((doing == Step.Stop ? 1 : ClocksPerByte) * Prescaler));
    }

    private Step NextStep()
    {
        if(Has(Registers.UCxCTL1, UCTXSTT))
        {
            return Step.Address;
        }
        var started = Has(Registers.UCxSTAT, UCBBUSY);
        if(started && hasByte)
        {
            return Step.Transmit;
        }
        // A receiver takes in one more byte after it is told to stop.
        var stops = Has(Registers.UCxCTL1, UCTXSTP);
        var wantsByte = !Flags.IsSet(ReceiveFlag) && (!stops || doing != Step.Receive);
        if(started && wantsByte && !Has(Registers.UCxCTL1, UCTR))
        {
            return Step.Receive;
        }
        return stops ? Step.Stop : Step.Nothing;
    }

    private void FinishStep()
    {
        switch(doing)
        {
        case Step.Address:
            this[Registers.UCxCTL1] &= ~UCTXSTT;
            if(!bus.Has(SlaveAddress) || !bus.Start(SlaveAddress, reads: !Has(Registers.UCxCTL1, UCTR)))
            {
                bus.Stop();
                Mote.Warn($"addressed I2C device 0x{SlaveAddress:X}, which is not on the board. It acknowledges "
                    + "every byte here, and its current is not counted");
            }
            break;
        case Step.Stop:
            bus.Stop();
            this[Registers.UCxCTL1] &= ~UCTXSTP;
            this[Registers.UCxSTAT] &= ~UCBBUSY;
            break;
        case Step.Transmit:
            bus.Write(onWire);
            break;
        case Step.Receive when bus.Has(SlaveAddress):
            Receive(bus.Read());
            break;
        case Step.Receive:
            Mote.Missing($"read the I2C device at 0x{SlaveAddress:X}, which is not modelled and answers 0");
            Receive(0);
            break;
        }
        Proceed();
    }

    private uint SlaveAddress => addresses[1];

    private readonly Alarm onBus;

    // UCBxI2COA and UCBxI2CSA.
    private readonly uint[] addresses = new uint[2];
    private readonly I2cBus bus;
    private byte onWire;
    private Step doing;
    private bool hasByte;

    private const uint WordRegisters = 0x100, ClocksPerByte = 9;

    // The bits of UCBxCTL1, and of UCBxSTAT.
    private const uint UCTR = 0x10, UCTXSTP = 0x04, UCTXSTT = 0x02;
    private const uint UCBBUSY = 0x10;

    private enum Step { Nothing, Address, Transmit, Receive, Stop }
}
