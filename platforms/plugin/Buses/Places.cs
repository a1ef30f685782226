using Antmicro.Renode.Core.Structure;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// Where a .repl file attaches a device. The names of a board's buses are in an error that names a wrong one.

// `thermometer: Sensors.TMP103 @ mote new Motes.Buses.OnI2c { address: 0x70 }`
public sealed record OnI2c : IRegistrationPoint
{
    public OnI2c(uint address) => Address = address;

    public uint Address { get; }

    public string PrettyString => $"I2C address 0x{Address:X2}";
}

// `@ mote new Motes.Buses.OnSpi { bus: "SSI0"; port: 0; pin: 20 }`, with the pin of its chip select.
public sealed record OnSpi : IRegistrationPoint
{
    public OnSpi(string bus, int port, int pin) => (Bus, Port, Pin) = (bus, port, pin);

    public string Bus { get; }

    public int Port { get; }

    public int Pin { get; }

    public string PrettyString => $"{Bus}, selected by pin {Pin} of port {Port}";
}

// `@ mote new Motes.Buses.OnUart { line: "UART1" }`
public sealed record OnUart : IRegistrationPoint
{
    public OnUart(string line) => Line = line;

    public string Line { get; }

    public string PrettyString => Line;
}
