using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// What SkippingCore needs of the MSP430.
public unsafe partial class Msp430Core
{
    protected sealed override void SaveState(Span<byte> saved)
    {
        MemoryMarshal.AsBytes(new ReadOnlySpan<Msp430State>(ref state))[..Msp430State.RequestsAt].CopyTo(saved);
        saved[Msp430State.RequestsAt] = (byte)(defersInterrupt ? 1 : 0);
    }

    protected sealed override void StepInPass()
    {
        Profile?.Step(pc);
        Interpret();
    }

    protected sealed override bool GoesOn => Cycles < RunsUntil && !(MustInterrupt && !defersInterrupt);

    protected sealed override byte[] RamBytes => Memory.Lower;

    private void NoteStore(uint address, int bytes, uint value)
    {
        if(!Ram.Holds(address) || !Ram.Holds(address + (uint)bytes - 1))
        {
            NoteEffect();
            return;
        }
        for(var i = 0; i < bytes; i++)
        {
            NoteWrite((int)(address - Msp430Memory.LowerStart) + i, (byte)(value >> 8 * i));
        }
    }
}
