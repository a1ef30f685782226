using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A probe that leaves something in the trace.
public interface IRecordingProbe : IProbe
{
    // Writes one JSON value, which the trace carries under Name.
    void Write(Utf8JsonWriter json);

    string Name { get; }
}
