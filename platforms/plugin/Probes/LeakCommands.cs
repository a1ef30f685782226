using System.Runtime.InteropServices;
using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The Monitor commands of the leak check. Its motes run one firmware on different secrets, one after another.
public static class LeakCommands
{
    // `mote LeakBaseline "HEX"`: the mote that runs first. HEX is each function's address, as a little-endian word.
    public static void LeakBaseline(this Mote mote, string hex) =>
        mote.Core.Attach(new LeakProbe(mote, [.. MemoryMarshal.Cast<byte, uint>(Hex.Bytes(hex))]));

    // `mote LeakVariant "key"`: a mote that differs from the baseline in that secret alone.
    public static void LeakVariant(this Mote mote, string secret)
    {
        var probes = EmulationManager.Instance.CurrentEmulation.Machines
            .SelectMany(machine => machine.GetPeripheralsOfType<Mote>()).SelectMany(other => other.Core.Probes);
        var baseline = probes.OfType<LeakProbe>().FirstOrDefault(probe => probe.IsBaseline)
            ?? throw new RecoverableException("Give another mote `mote LeakBaseline` first.");
        mote.Core.Attach(new LeakProbe(mote, baseline, secret));
    }
}
