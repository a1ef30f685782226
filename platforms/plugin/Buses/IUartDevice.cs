namespace Antmicro.Renode.Peripherals.Motes.Buses;

// What is at the other end of a UART.
public interface IUartDevice
{
    // The mote's byte has arrived whole.
    void Receive(byte value);

    // The device's byte has arrived whole at the mote's pin. The device keeps its own pace.
    event Action<byte> Sent;
}
