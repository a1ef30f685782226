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
