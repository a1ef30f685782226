using Antmicro.Renode.Core.Structure;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// Where a .repl file attaches a serial device: `@ mote new Motes.Buses.OnUart { line: "UART1" }`
// The names of a board's lines are in an error that names a wrong one.
public sealed record OnUart : IRegistrationPoint
{
    public OnUart(string line) => Line = line;

    public string Line { get; }

    public string PrettyString => Line;
}
