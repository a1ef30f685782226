using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Watches a core instruction by instruction. Cores take a slower path while one is attached.
public interface IProbe
{
    // Before each instruction. The core's Cycles and registers are those that the last one left.
    void Step(uint pc);

    // For each data access of the instruction, the stack's included.
    void Access(uint address, uint value, bool write)
    {
    }

    // The core has taken an interrupt; the next Step is in its handler.
    void Interrupt()
    {
    }
}

// A probe that leaves something in the trace.
public interface IRecordingProbe : IProbe
{
    // Writes one JSON value, which the trace carries under Name.
    void Write(Utf8JsonWriter json);

    string Name { get; }
}

// Several probes on one core.
internal sealed class ProbeGroup(IProbe[] probes) : IProbe
{
    public void Step(uint pc)
    {
        foreach(var probe in probes)
        {
            probe.Step(pc);
        }
    }

    public void Access(uint address, uint value, bool write)
    {
        foreach(var probe in probes)
        {
            probe.Access(address, value, write);
        }
    }

    public void Interrupt() => Array.ForEach(probes, probe => probe.Interrupt());
}

public enum InstructionClass
{
    Alu,
    Multiply,
    Load,
    Store,
    Branch,
    Other,
}
