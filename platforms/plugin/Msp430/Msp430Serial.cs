using Antmicro.Renode.Peripherals.Motes.Buses;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// What a USART and a USCI share: a transmit buffer, the shift register behind it, and their flags.
public abstract class Msp430Serial : MotePeripheral
{
    // Where its bytes go as a UART.
    public UartLine Line
    {
        get;
        init
        {
            field = value;
            value.Received += Receive;
        }
    }

    // The bus that it is the master of in SPI mode.
    public SpiBus Spi { get; init; }

    // `receiveFlag` is its bit in `flags`; the transmit flag is the one above.
    protected Msp430Serial(Mote mote, Msp430Core cpu, Msp430InterruptFlags flags, uint receiveFlag) : base(mote)
    {
        (Cpu, Flags, ReceiveFlag) = (cpu, flags, receiveFlag);
        alarm = new Alarm(mote, Shift);
    }

    protected abstract void Receive(byte value);

    // A byte has left the shift register.
    protected abstract void FinishByte(byte value);

    // The clock that the baud rate is divided from, and by how much.
    protected abstract Msp430ClockLine Source { get; }

    protected abstract uint Prescaler { get; }

    // By the user's guide. MSPSim takes eight bits for a byte in any mode.
    protected abstract double PeriodsPerByte { get; }

    // IsBusy may have changed.
    protected virtual void ShowStatus()
    {
    }

    protected virtual void Send(byte value)
    {
        var wasBusy = IsBusy;
        waiting = value;
        if(!wasBusy)
        {
            RingAfter(alarm, 1);
        }
    }

    // Drops what is being sent.
    protected virtual void Halt()
    {
        waiting = shifting = null;
        Cancel(alarm);
    }

    // MSPSim looks at its peripherals only between instructions, and counts from there. Half a period less
    // makes sure that an instruction which ends on the very edge sees the change.
    protected void RingAfter(Alarm bell, double periods)
    {
        if(!Cpu.Table.FollowsMspSim)
        {
            bell.After(Duration(periods));
        }
        else if(Source.Hz != Cpu.Hz || !Cpu.RingAfter(bell, (long)periods))
        {
            bell.At(Math.Max(Mote.Now, Cpu.Now) + Duration(periods - 0.5));
        }
    }

    protected void Cancel(Alarm bell)
    {
        bell.Cancel();
        Cpu.Dismiss(bell);
    }

    // Of that many periods of Source.
    protected long Duration(double periods) => (long)(periods * Ps.Second / Source.Hz);

    protected bool IsBusy => waiting != null || shifting != null;

    protected uint TransmitFlag => ReceiveFlag << 1;

    protected readonly Msp430Core Cpu;
    protected readonly Msp430InterruptFlags Flags;
    protected readonly uint ReceiveFlag;

    private void Shift()
    {
        if(shifting is { } value)
        {
            FinishByte(value);
        }
        shifting = waiting;
        waiting = null;
        if(shifting != null)
        {
            Flags.Set(TransmitFlag, true);
            RingAfter(alarm, Cpu.Table.FollowsMspSim ? 8 * Prescaler + 1 : PeriodsPerByte);
        }
        ShowStatus();
    }

    private readonly Alarm alarm;
    private byte? waiting, shifting;
}
