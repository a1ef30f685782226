namespace Antmicro.Renode.Peripherals.Motes.Buses;

// The two wires of a UART. Until a device is attached, what is sent goes to `otherwise`.
public sealed class UartLine(Action<byte> otherwise)
{
    public void Attach(IUartDevice attached)
    {
        device = attached;
        attached.Sent += value =>
        {
            if(device == attached)
            {
                Received?.Invoke(value);
            }
        };
    }

    // The UART calls this for each byte, once it has left the pin.
    public void Send(byte value)
    {
        if(device == null)
        {
            otherwise(value);
        }
        else
        {
            device.Receive(value);
        }
    }

    // The UART subscribes.
    public event Action<byte> Received;

    private IUartDevice device;
}
