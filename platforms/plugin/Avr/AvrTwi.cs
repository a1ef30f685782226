namespace Antmicro.Renode.Peripherals.Motewatt;

// The 2-wire serial interface as a master on an empty I2C bus: each step takes its time, and nothing acknowledges.
public sealed class AvrTwi
{
    // TWSR, TWAR, TWDR and TWCR follow TWBR.
    public AvrTwi(Mote mote, AvrCore cpu, int vector, int twbr)
    {
        this.mote = mote;
        var io = cpu.Io;
        var (twsr, twar, twdr, twcr) = (twbr + 1, twbr + 2, twbr + 3, twbr + 4);
        stepped = new Alarm(mote, FinishStep);
        bitRate = io.Bits(twbr);
        prescaler = io.Bits(twsr, TWPS);
        io.Map(twsr, () => (int)(twint.Raised ? status : Statuses.None), _ => { });
        io.Bits(twar, initial: 0xFE);
        data = io.Bits(twdr, initial: 0xFF);
        io.Map(twcr, () => 0, Command);
        control = io.Bits(twcr, TWEA | TWSTA | TWSTO | TWEN);
        twint = new AvrInterrupt(cpu, vector, (twcr, TWINT), (twcr, TWIE), held: true);
        io.Resetting += Release;
    }

    private void Command(int value)
    {
        if(!control.Has(TWEN))
        {
            Release();
            return;
        }
        if((value >> TWINT & 1) == 0 || stepped.IsSet)
        {
            return;
        }
        twint.Raised = false;
        if(control.Has(TWSTA | TWSTO))
        {
            stepped.After(BitTime);
        }
        else if(status != Statuses.None)
        {
            stepped.After(9 * BitTime);
        }
    }

    private void FinishStep()
    {
        if(control.Has(TWSTO))
        {
            control.Value &= ~TWSTO;
            status = Statuses.None;
        }
        status = status switch
        {
            Statuses.None => control.Has(TWSTA) ? Statuses.Start : Statuses.None,
            _ when control.Has(TWSTA) => Statuses.RepeatedStart,
            Statuses.Start or Statuses.RepeatedStart => Address((byte)data.Value),
            Statuses.WriteAddressNack or Statuses.SentNack => Statuses.SentNack,
            _ => Receive(),
        };
        twint.Raised = status != Statuses.None;
    }

    private Statuses Address(byte value)
    {
        // A scanner tries every address, and the first says it all.
        firstAddress ??= value >> 1;
        mote.Missing($"addressed an I2C device (the first at 0x{firstAddress:X}), where none is modelled or answers");
        return (value & 1) != 0 ? Statuses.ReadAddressNack : Statuses.WriteAddressNack;
    }

    private Statuses Receive()
    {
        data.Value = 0xFF;
        return control.Has(TWEA) ? Statuses.ReceivedAck : Statuses.ReceivedNack;
    }

    private void Release()
    {
        stepped.Cancel();
        status = Statuses.None;
    }

    private long BitTime => (long)((16 + (2 * bitRate.Value << 2 * prescaler.Value)) / mote.Core.Hz * Ps.Second);

    private readonly Mote mote;
    private readonly AvrInterrupt twint;
    private readonly AvrBits bitRate, prescaler, data, control;
    private readonly Alarm stepped;
    private Statuses status;
    private int? firstAddress;

    // TWCR: the numbers of the interrupt's bits, and masks for the others. Then TWSR.
    private const int TWINT = 7, TWIE = 0;
    private const int TWEA = 0x40, TWSTA = 0x20, TWSTO = 0x10, TWEN = 0x04;
    private const int TWPS = 0x03;

    private enum Statuses
    {
        Start = 0x08,
        RepeatedStart = 0x10,
        WriteAddressNack = 0x20,
        SentNack = 0x30,
        ReadAddressNack = 0x48,
        ReceivedAck = 0x50,
        ReceivedNack = 0x58,
        None = 0xF8,
    }
}
