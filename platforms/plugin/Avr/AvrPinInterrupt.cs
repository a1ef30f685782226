namespace Antmicro.Renode.Peripherals.Motes.Avr;

// One of INT0 to INT7 ("External Interrupts").
public sealed class AvrPinInterrupt
{
    // Its two ISC bits are in `eicr`, at the place that `number` gives.
    // With `clock`, it sees edges only while the I/O clock runs.
    public AvrPinInterrupt(
        AvrCore cpu, int number, AvrPort port, int pin, int eicr, int eifr, int eimsk, AvrSleep clock = null)
    {
        this.port = port;
        this.pin = pin;
        shift = 2 * (number & 3);
        interrupt = new AvrInterrupt(cpu, 1 + number, (eifr, number), (eimsk, number));
        interrupt.Refresh = interrupt.Cleared = FollowLevel;
        sense = cpu.Io.Bits(eicr, 3 << shift, FollowLevel);
        port.Changed += pins =>
        {
            if((pins >> pin & 1) != 0)
            {
                var isWanted = Sense == Senses.AnyEdge || Sense == (High ? Senses.Rising : Senses.Falling);
                interrupt.Raised |= isWanted && clock?.IoClockRuns != false;
                FollowLevel();
            }
        };
    }

    // A low level asks for as long as it lasts, and leaves no flag behind.
    private void FollowLevel()
    {
        if(Sense == Senses.Low)
        {
            interrupt.Raised = interrupt.Enabled && !High;
        }
    }

    private bool High => (port.Levels >> pin & 1) != 0;

    private Senses Sense => (Senses)(sense.Value >> shift);

    private readonly AvrPort port;
    private readonly AvrInterrupt interrupt;
    private readonly AvrBits sense;
    private readonly int pin, shift;

    private enum Senses
    {
        Low,
        AnyEdge,
        Falling,
        Rising,
    }
}
