namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Judges the writes that a core does not make straight into unlocked RAM.
public interface IWriteGuard
{
    // Throws a MoteFault to refuse.
    void Check(uint address, int size);
}
