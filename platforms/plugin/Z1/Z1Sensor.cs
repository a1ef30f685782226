using Antmicro.Renode.Peripherals.Motes.Buses;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Z1;

// Stands in for one of the Z1's own sensors, which firmware sets up whether it uses them or not.
public sealed class Z1Sensor(Mote mote, uint address) : II2cDevice
{
    public bool Start(bool reads) => true;

    public bool Write(byte value) => true;

    public byte Read()
    {
        mote.Missing($"read the I2C device at 0x{address:X}, which is not modelled and answers 0");
        return 0;
    }

    public void Stop()
    {
    }
}
