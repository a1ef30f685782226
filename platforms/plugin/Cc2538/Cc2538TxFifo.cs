using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc2538.Cc2538RadioRegisters;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The radio's 128-byte TX FIFO. Software fills it through RFDATA, or writes to its memory.
public sealed class Cc2538TxFifo(Cc2538RadioRegisters registers)
{
    public void Flush() => (Count, wasSent, LostInSleep) = (0, false, false);

    // PM2 and PM3 do not retain it.
    public void LosePower()
    {
        var lost = LostInSleep || Count > 0;
        Array.Clear(Memory);
        Flush();
        LostInSleep = lost;
    }

    // False if it is full.
    public bool Put(byte value)
    {
        // A frame stays for a retransmission until the first byte of the next.
        if(wasSent || LostInSleep)
        {
            Flush();
        }
        if(Count == Memory.Length)
        {
            return false;
        }
        Memory[Count++] = value;
        return true;
    }

    // The frame as it goes on the air, or null if the FIFO holds less than its length byte says.
    public byte[] TakeFrame()
    {
        var addsFcs = Has(registers[Registers.FRMCTRL0], FRMCTRL0.AUTOCRC);
        var length = (Memory[0] & LengthMask) - (addsFcs ? FcsBytes : 0);
        if(length <= 0 || (Count <= length && !Has(registers[Registers.FRMCTRL1], FRMCTRL1.IGNORE_TX_UNDERF)))
        {
            return null;
        }
        wasSent = true;
        var body = Memory[1..(1 + length)];
        return addsFcs ? MacFrame.WithFcs(body) : body;
    }

    public int Count { get; private set; }

    public byte[] Memory { get; } = new byte[128];

    // It is empty because of PM2 or PM3.
    public bool LostInSleep { get; private set; }

    private bool wasSent;

    private const int FcsBytes = 2, LengthMask = 0x7F;
}
