using Antmicro.Renode.Core.Structure;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// Where a .repl file attaches an I2C device:
// `thermometer: Sensors.TMP103 @ mote new Motes.Buses.OnI2c { address: 0x70 }`
public sealed record OnI2c : IRegistrationPoint
{
    public OnI2c(uint address) => Address = address;

    public uint Address { get; }

    public string PrettyString => $"I2C address 0x{Address:X2}";
}
