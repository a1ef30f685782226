namespace Antmicro.Renode.Peripherals.Motes.Avr;

// The CC1000's three-wire configuration interface, on the Mica2's PD4, PD6 and PD7. While PALE is low, seven bits
// of address and a write bit are taken on PCLK's falling edges. Eight bits of data follow, in either direction.
public sealed class Cc1000Bus
{
    public Cc1000Bus(AvrPort port, Func<int, int> read, Action<int, int> write)
    {
        this.port = port;
        this.read = read;
        this.write = write;
        port.Changed += pins =>
        {
            if((pins & PCLK) != 0 && (port.Levels & PCLK) == 0)
            {
                Shift((port.Levels & PDATA) != 0 ? 1 : 0);
            }
        };
    }

    private void Shift(int bit)
    {
        if((port.Levels & PALE) == 0)
        {
            header = (header << 1 | bit) & 0xFF;
            dataBits = 0;
            port.Release(PDATA);
        }
        else if(dataBits++ < 8 && (header & WriteBit) == 0)
        {
            port.Apply(PDATA, read(header >> 1) << (dataBits - 1));
        }
        else
        {
            data = (data << 1 | bit) & 0xFF;
            if(dataBits == 8)
            {
                write(header >> 1, data);
            }
        }
    }

    private readonly AvrPort port;
    private readonly Func<int, int> read;
    private readonly Action<int, int> write;
    private int header, data, dataBits = 8;

    private const int PALE = 0x10, PCLK = 0x40, PDATA = 0x80;
    private const int WriteBit = 0x01;
}
