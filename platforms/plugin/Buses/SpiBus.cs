using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// The devices on one SPI master. An empty bus answers `idle`.
public sealed class SpiBus(Mote mote, string name, byte idle)
{
    // The device is selected while the mote drives that pin low.
    public void Attach(ISpiDevice device, int port, int pin)
    {
        mote.Pins.Require(port, pin);
        var isSelected = false;
        mote.Pins.Driven += (changed, _) =>
        {
            if(changed == port && mote.Pins.DrivesLow(port, pin) != isSelected)
            {
                Select(device, isSelected = !isSelected);
            }
        };
    }

    // The master calls this at the end of each byte.
    public byte Exchange(byte value)
    {
        if(selected.Count == 0)
        {
            mote.Missing($"used the SPI bus of {name}, where no device that is modelled is selected. "
                + $"Every byte reads as {idle}, and the result leaves out the device's own time and current");
            return idle;
        }
        var answer = 0;
        for(var i = 0; i < selected.Count; i++)
        {
            answer |= selected[i].Exchange(value);
        }
        return (byte)answer;
    }

    private void Select(ISpiDevice device, bool isSelected)
    {
        if(isSelected)
        {
            selected.Add(device);
        }
        else
        {
            selected.Remove(device);
        }
        device.Select(isSelected);
    }

    private readonly List<ISpiDevice> selected = [];
}
