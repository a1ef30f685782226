using Antmicro.Renode.Peripherals.Motes.Buses;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// A USART in its asynchronous mode: a buffered transmitter, and a receiver with a FIFO of two bytes.
public sealed class AvrUsart
{
    // `vector` is that of RXC. UDRE and TXC follow it.
    public AvrUsart(
        Mote mote, AvrCore cpu, AvrSleep sleep, UartLine line, int vector,
        int udr, int ucsrA, int ucsrB, int ucsrC, int ubrrL, int ubrrH)
    {
        this.mote = mote;
        this.sleep = sleep;
        this.line = line;
        line.Received += Receive;
        var io = cpu.Io;
        rxc = new AvrInterrupt(cpu, vector, (ucsrA, RXC), (ucsrB, RXC), held: true);
        udre = new AvrInterrupt(cpu, vector + 1, (ucsrA, UDRE), (ucsrB, UDRE), held: true);
        txc = new AvrInterrupt(cpu, vector + 2, (ucsrA, TXC), (ucsrB, TXC));
        a = io.Bits(ucsrA, U2X | MPCM);
        b = io.Bits(ucsrB, RXEN | TXEN | UCSZ2 | TXB8);
        c = io.Bits(ucsrC, initial: UCSZ10);
        low = io.Bits(ubrrL);
        high = io.Bits(ubrrH, UBRR11_8);
        shifted = new Alarm(mote, FinishByte);
        io.Map(udr, Take, Send);
        sleep.ClocksChanged += () =>
        {
            if(!sleep.IoClockRuns && shifted.IsSet)
            {
                mote.Warn("stopped its UART's clock in the middle of a byte, which a real receiver would lose");
            }
        };
        io.Resetting += () =>
        {
            shifted.Cancel();
            received.Clear();
            udre.Raised = true;
        };
    }

    // A byte has arrived whole at the pin.
    private void Receive(byte value)
    {
        if(!b.Has(RXEN) || !sleep.IoClockRuns)
        {
            return;
        }
        if(a.Has(MPCM))
        {
            mote.Warn("received in the USART's multi-processor mode, which is not modelled. No byte is filtered out");
        }
        // The shift register holds a third.
        if(received.Count == 3)
        {
            mote.Warn("lost a byte that its UART received, since it had not read the earlier ones");
            return;
        }
        received.Enqueue(value);
        rxc.Raised = true;
    }

    // With the start, parity and stop bits.
    public long ByteTime
    {
        get
        {
            var dataBits = b.Has(UCSZ2) ? 9 : 5 + c.Field(UCSZ10);
            var bits = 1 + dataBits + (c.Has(UPM1) ? 1 : 0) + (c.Has(USBS) ? 2 : 1);
            var cyclesPerBit = (a.Has(U2X) ? 8 : 16) * ((high.Value << 8 | low.Value) + 1);
            return (long)(bits * cyclesPerBit / mote.Core.Hz * Ps.Second);
        }
    }

    private int Take()
    {
        received.TryDequeue(out var value);
        rxc.Raised = received.Count > 0;
        return value;
    }

    private void Send(int value)
    {
        if(b.Has(TXEN) && udre.Raised)
        {
            if(c.Has(UMSEL))
            {
                mote.Warn("used a USART in a synchronous or SPI mode, which is not modelled. Its bytes take as long "
                    + "as a UART's, and nothing comes back");
            }
            buffered = (byte)value;
            udre.Raised = false;
            if(!shifted.IsSet)
            {
                StartByte();
            }
        }
    }

    private void StartByte()
    {
        shifting = buffered;
        shifted.After(ByteTime);
        udre.Raised = true;
    }

    private void FinishByte()
    {
        line.Send(shifting);
        if(udre.Raised)
        {
            txc.Raised = true;
        }
        else
        {
            StartByte();
        }
    }

    private readonly Mote mote;
    private readonly AvrSleep sleep;
    private readonly UartLine line;
    private readonly AvrInterrupt rxc, udre, txc;
    private readonly AvrBits a, b, c, low, high;
    private readonly Alarm shifted;
    private readonly Queue<byte> received = [];
    private byte buffered, shifting;

    // The numbers of the flags' bits in UCSRnA, which are also those of their enable bits in UCSRnB.
    private const int RXC = 7, TXC = 6, UDRE = 5;

    // Masks in UCSRnA, UCSRnB, UCSRnC and UBRRnH.
    private const int U2X = 0x02, MPCM = 0x01;
    private const int RXEN = 0x10, TXEN = 0x08, UCSZ2 = 0x04, TXB8 = 0x01;
    private const int UMSEL = 0xC0, UPM1 = 0x20, USBS = 0x08, UCSZ10 = 0x06;
    private const int UBRR11_8 = 0x0F;
}
