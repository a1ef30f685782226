using Antmicro.Renode.Peripherals.Motes.Buses;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// The coprocessor on USART 1, with eight data bits and one stop bit.
public sealed class CoprocessorUart : ICoprocessorPort, IUartDevice
{
    public CoprocessorUart(Mote mote, Atmega128 chip, int baud, Func<byte, bool> take)
    {
        this.mote = mote;
        (usart, pins, byteTime) = (chip.Usart1, chip.Port('D'), 10 * Ps.Second / baud);
        mote.Resetting += () => pins.Apply(RXD1, RXD1);
        (this.baud, this.take) = (baud, take);
        mote.Wiring.Uart("USART1").Attach(this);
    }

    public void Receive(byte value)
    {
        if(Math.Abs(usart.ByteTime - byteTime) > byteTime / 25)
        {
            throw new MoteFault($"did not talk to the coprocessor at {baud} baud");
        }
        take(value);
    }

    public event Action<byte> Sent;

    // Only the first start bit shows on the pin.
    public void Offer(byte[] result)
    {
        pins.Apply(RXD1, 0);
        mote.At(mote.Now + byteTime / 10, () => pins.Apply(RXD1, RXD1));
        foreach(var (i, value) in result.Index())
        {
            mote.At(mote.Now + (i + 1) * byteTime, () => Sent(value));
        }
    }

    private readonly Mote mote;
    private readonly AvrUsart usart;
    private readonly AvrPort pins;
    private readonly Func<byte, bool> take;
    private readonly long byteTime;
    private readonly int baud;

    private const int RXD1 = 4;
}
