namespace Antmicro.Renode.Peripherals.Motes.Kernel;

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
