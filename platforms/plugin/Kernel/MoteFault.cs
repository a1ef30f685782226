namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Ends the run as a failure. The trace adds the node, the time and the program counter.
// The reason continues the sentence "node 3 ...".
public sealed class MoteFault(string reason) : Exception(reason)
{
    // The instruction at fault, if the core has gone on from it.
    public uint? Pc { get; init; }

    // The data that the reason ends with, so that the host can name its variable.
    public uint? Address { get; init; }
}
