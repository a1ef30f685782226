using System.Text;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Benchmarks;

public static class SiliconCommands
{
    // The images skip TI's start-up code, which always turns on tag prefetch (driverlib's setup_rom.c).
    public static void PrefetchFromReset(this Vims vims) =>
        OnlyMote.Resetting += () => vims.Write((uint)Vims.Registers.CTL, 4, Vims.PREF_EN);

    // CMEmu's firmware ends in a loop. There, print the word that it has measured, and finish.
    public static void ReportAt(this CortexM3 cpu, uint exit, uint result)
    {
        var mote = OnlyMote;
        cpu.AddNative(exit, 1000, () =>
        {
            var lines = $"{mote.Bus.Read(result, 4)}\nEND\n";
            Array.ForEach(Encoding.ASCII.GetBytes(lines), mote.Serial.Receive);
            return false;
        });
    }

    private static Mote OnlyMote =>
        EmulationManager.Instance.CurrentEmulation.Machines.Single().GetPeripheralsOfType<Mote>().Single();
}
