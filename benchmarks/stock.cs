using System.Diagnostics;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Motes.Benchmarks;

public static class StockCommands
{
    public static string TimeRunFor(this Emulation emulation, double seconds)
    {
        var before = Process.GetCurrentProcess().TotalProcessorTime;
        emulation.RunFor(TimeInterval.FromMicroseconds((ulong)Math.Round(seconds * 1e6)));
        var taken = Process.GetCurrentProcess().TotalProcessorTime - before;
        return FormattableString.Invariant($"It took {taken.TotalSeconds:F6} CPU seconds.");
    }

    // The least that a timing model on Renode's core would need. They do nothing, so no model could be faster.
    public static void AddEmptyHooks(this CortexM cpu, bool accesses)
    {
        cpu.SetHookAtBlockEnd((_, _) => { });
        if(accesses)
        {
            cpu.SetHookAtMemoryAccess((_, _, _, _, _, _) => { });
        }
    }
}

// Enough of the CC2650's VIMS for firmware to see its mode change.
public sealed class StockVims : IDoubleWordPeripheral
{
    public void Reset() => control = 0;

    public uint ReadDoubleWord(long offset) => offset == 0 ? control & 3 : control;

    public void WriteDoubleWord(long offset, uint value) => control = value;

    private uint control;
}
