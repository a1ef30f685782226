using Antmicro.Renode.Peripherals.SPI;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// One of Renode's own SPI devices behind motewatt's interface.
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
