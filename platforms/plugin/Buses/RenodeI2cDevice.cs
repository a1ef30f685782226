using Antmicro.Renode.Peripherals.I2C;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// One of Renode's own I2C devices behind motewatt's interface.
// Renode hands over a whole write at once, so the bytes wait for the next start or the stop.
internal sealed class RenodeI2cDevice(II2CPeripheral device, int readAhead) : II2cDevice
{
    public bool Start(bool reads)
    {
        Flush();
        return true;
    }

    public bool Write(byte value)
    {
        written.Add(value);
        return true;
    }

    // Renode asks for a whole read at once, and many of its devices start afresh at each call. But a master does not
    // say how many bytes it will take, so this asks for plenty.
    public byte Read()
    {
        if(unread.Count == 0)
        {
            Array.ForEach(ReadMost(), unread.Enqueue);
        }
        return unread.TryDequeue(out var value) ? value : byte.MaxValue;
    }

    public void Stop()
    {
        Flush();
        device.FinishTransmission();
    }

    // Some devices refuse to give more bytes than they have.
    private byte[] ReadMost()
    {
        for(var count = readAhead; ; count--)
        {
            try
            {
                return device.Read(count);
            }
            catch(Exception error) when(count > 1 && error is ArgumentException or IndexOutOfRangeException)
            {
            }
        }
    }

    private void Flush()
    {
        if(written.Count > 0)
        {
            device.Write([.. written]);
        }
        written.Clear();
        unread.Clear();
    }

    private readonly List<byte> written = [];
    private readonly Queue<byte> unread = [];
}
