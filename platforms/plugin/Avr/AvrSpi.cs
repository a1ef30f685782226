using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// The SPI. As a slave it moves whole bytes when its master says so. As a master it keeps the time.
public sealed class AvrSpi
{
    // SPSR and SPDR follow SPCR.
    public AvrSpi(Mote mote, AvrCore cpu, AvrSleep sleep, int vector, int spcr)
    {
        this.mote = mote;
        this.sleep = sleep;
        var (spsr, spdr) = (spcr + 1, spcr + 2);
        spif = new AvrInterrupt(cpu, vector, (spsr, SPIF), (spcr, SPIE), held: true);
        spif.Refresh = () => flagSeen = spif.Raised;
        cpu.Taken[vector] = () => spif.Raised = false;
        control = cpu.Io.Bits(spcr, ~(1 << SPIE));
        status = cpu.Io.Bits(spsr, SPI2X);
        var bus = mote.Wiring.AddSpi("SPI", idle: 0xFF);
        shifted = new Alarm(mote, () => Finish(InBitOrder(bus.Exchange(InBitOrder(Outgoing)))));
        cpu.Io.Map(spdr, Read, Write);
        cpu.Io.Resetting += shifted.Cancel;
    }

    // The master's eighth clock edge. The byte also stays in the shift register, until the firmware replaces it.
    public void Finish(byte value)
    {
        if(control.Has(SPE) && sleep.IoClockRuns)
        {
            Outgoing = received = value;
            spif.Raised = true;
        }
    }

    // What the next eight clocks shift out.
    public byte Outgoing { get; private set; }

    private int Read()
    {
        ClearSeenFlag();
        return received;
    }

    private void Write(int value)
    {
        ClearSeenFlag();
        Outgoing = (byte)value;
        if(control.Has(SPE) && control.Has(MSTR) && !shifted.IsSet)
        {
            var divider = Dividers[control.Field(SPR)] / (status.Has(SPI2X) ? 2 : 1);
            shifted.After((long)(8 * divider / mote.Core.Hz * Ps.Second));
        }
    }

    private byte InBitOrder(byte value) => control.Has(DORD) ? BitHelper.ReverseBits(value) : value;

    private void ClearSeenFlag()
    {
        spif.Raised &= !flagSeen;
        flagSeen = false;
    }

    private readonly Mote mote;
    private readonly AvrSleep sleep;
    private readonly AvrInterrupt spif;
    private readonly AvrBits control, status;
    private readonly Alarm shifted;
    private byte received;
    private bool flagSeen;

    private static readonly int[] Dividers = [4, 16, 64, 128];

    // SPCR and SPSR: the numbers of the interrupt's bits, and masks for the others.
    private const int SPIE = 7, SPIF = 7;
    private const int SPE = 0x40, DORD = 0x20, MSTR = 0x10, SPR = 0x03, SPI2X = 0x01;
}
