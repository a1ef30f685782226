using Antmicro.Renode.Core.Structure;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// Where a .repl file attaches an SPI device, with the pin of its chip select:
// `@ mote new Motes.Buses.OnSpi { bus: "SSI0"; port: 0; pin: 20 }`
// The names of a board's buses are in an error that names a wrong one.
public sealed record OnSpi : IRegistrationPoint
{
    public OnSpi(string bus, int port, int pin) => (Bus, Port, Pin) = (bus, port, pin);

    public string Bus { get; }

    public int Port { get; }

    public int Pin { get; }

    public string PrettyString => $"{Bus}, selected by pin {Pin} of port {Port}";
}
