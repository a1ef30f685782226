using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// One of Renode's own serial devices behind motewatt's interface.
internal sealed class RenodeUartDevice(IUART device) : IUartDevice
{
    public void Receive(byte value) => device.WriteChar(value);

    public event Action<byte> Sent
    {
        add => device.CharReceived += value;
        remove => device.CharReceived -= value;
    }
}
