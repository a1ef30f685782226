using Antmicro.Renode.Peripherals.I2C;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// One of Renode's own I2C devices behind motewatt's interface.
// Renode hands over a whole write at once, so the bytes wait for the next start or the stop.
internal sealed class RenodeI2cDevice(II2CPeripheral device) : II2cDevice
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

    // Some devices give a whole register, however few bytes they are asked for.
    public byte Read()
    {
        if(unread.Count == 0)
        {
            Array.ForEach(device.Read(1), unread.Enqueue);
        }
        return unread.TryDequeue(out var value) ? value : byte.MaxValue;
    }

    public void Stop()
    {
        Flush();
        device.FinishTransmission();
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
