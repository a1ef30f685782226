using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// The analog comparator, which has no voltages to compare. Its settings read back, and using its output warns.
public sealed class AvrComparator
{
    public AvrComparator(Mote mote, AvrIo io, int acsr)
    {
        this.mote = mote;
        io.Bits(acsr, ~(ACO | ACI));
        io.Map(acsr, Read, Write);
    }

    // Changing a setting reads the register once. Two reads in a row are after the output.
    private int Read()
    {
        WarnIf(wasRead);
        wasRead = true;
        return 0;
    }

    private void Write(int value)
    {
        WarnIf((value & ACD) == 0 && (value & (ACIE | ACIC)) != 0);
        wasRead = false;
    }

    private void WarnIf(bool used)
    {
        if(used)
        {
            mote.Missing("used its analog comparator, which is not modelled: its output stays 0 and never interrupts");
        }
    }

    private readonly Mote mote;
    private bool wasRead;

    private const int ACD = 0x80, ACO = 0x20, ACI = 0x10, ACIE = 0x08, ACIC = 0x04;
}
