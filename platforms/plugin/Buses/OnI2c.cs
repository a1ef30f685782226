using Antmicro.Renode.Core.Structure;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// Where a .repl file attaches an I2C device:
// `thermometer: Sensors.TMP103 @ mote new Motes.Buses.OnI2c { address: 0x70 }`
public sealed record OnI2c : IRegistrationPoint
{
    public OnI2c(uint address, int readAhead = 32) => (Address, ReadAhead) = (address, readAhead);

    public uint Address { get; }

    // How many bytes one of Renode's devices is asked for at once.
    public int ReadAhead { get; }

    public string PrettyString => $"I2C address 0x{Address:X2}";
}
