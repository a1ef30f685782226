using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The block whose registers decide how long a Cortex-M3 waits for its flash.
public abstract class FlashController(Mote mote) : MotePeripheral(mote)
{
    internal FlashCache Cache { get; private protected init; }
}
