using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The AUX domain's time-to-digital converter is not modelled. That decides whether TI's power driver sleeps, so it has
// a warning of its own.
public sealed class Cc26xxTdc(Mote mote) : MotePeripheral(mote)
{
    public override void Reset()
    {
    }

    public override uint Read(uint offset, int size)
    {
        Warn();
        return 0;
    }

    public override void Write(uint offset, int size, uint value) => Warn();

    private void Warn() => Mote.Missing("used the time-to-digital converter, which is not modelled, so no measurement "
        + "ever ends. TI's power driver calibrates its RC oscillators with it, and then never enters standby");
}
