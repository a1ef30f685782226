using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The Monitor commands that watch the stack and what is written. Each "HEX" is for AddressRange.Parse.
public static class MemoryCommands
{
    // `mote GuardStack "HEX" ONE_STACK`: the firmware's variables, which no stack may grow into.
    public static void GuardStack(this Mote mote, string variables, bool hasOneStack) =>
        mote.Core.Stack.Avoid(AddressRange.Parse(variables), hasOneStack);

    // `mote GuardHeap "HEX"`: the variable that points to the end of the heap.
    public static void GuardHeap(this Mote mote, string pointer) =>
        mote.Core.Stack.AvoidHeap(AddressRange.Parse(pointer)[0]);

    // `mote WatchBench "HEX"`: where main() is.
    public static void WatchBench(this Mote mote, string main) =>
        _ = new BenchWatch(mote, AddressRange.Parse(main)[0]);

    // `mote ConfineBench "HEX" "HEX" "HEX" "HEX" SHARES_FRAME`: the same, with the arguments of BenchWatch.Confine.
    public static void ConfineBench(
        this Mote mote, string main, string code, string data, string owned, bool sharesFrame) =>
        new BenchWatch(mote, AddressRange.Parse(main)[0])
            .Confine(AddressRange.Parse(code), AddressRange.Parse(data)[0], AddressRange.Parse(owned), sharesFrame);
}
