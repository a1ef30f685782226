using Antmicro.Renode.Peripherals.I2C;
using Antmicro.Renode.Peripherals.SPI;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// Renode's own devices behind motewatt's three interfaces.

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

internal sealed class RenodeSpiDevice(ISPIPeripheral device) : ISpiDevice
{
    public void Select(bool selected)
    {
        if(!selected)
        {
            device.FinishTransmission();
        }
    }

    public byte Exchange(byte value) => device.Transmit(value);
}

internal sealed class RenodeUartDevice(IUART device) : IUartDevice
{
    public void Receive(byte value) => device.WriteChar(value);

    public event Action<byte> Sent
    {
        add => device.CharReceived += value;
        remove => device.CharReceived -= value;
    }
}
