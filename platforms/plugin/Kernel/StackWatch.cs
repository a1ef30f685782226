namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Follows the stack pointer, and ends the run when a stack grows into a variable. A stack lies between two variables,
// or inside one, as a thread's does. The core compares the pointer with a window, and calls Moved only outside it.
// Addresses here are those of the stack's lowest byte in use.
public sealed class StackWatch(MoteCore core)
{
    // `variables` are in order of address, and do not overlap. With `hasOneStack`, the firmware never switches
    // stacks, so it makes no difference how the pointer came to be among the variables.
    public void Avoid(AddressRange[] variables, bool hasOneStack)
    {
        (this.variables, this.hasOneStack) = (variables, hasOneStack);
        Restart();
    }

    // From now on Lowest follows the stack, and `deeper` hears of each new low. Null ends that.
    public void Measure(Action<uint> deeper)
    {
        (this.deeper, Lowest) = (deeper, core.StackLow);
        SetWindow();
    }

    public uint Lowest { get; private set; }

    // The core has been reset, and its stack pointer may be anywhere.
    internal void Restart() => Settle(core.StackLow);

    // `grew` is false if the pointer was loaded from elsewhere, as a switch of threads does it.
    internal void Moved(bool grew, uint pc)
    {
        var low = core.StackLow;
        if(low < bottom && (grew || hasOneStack))
        {
            throw new MoteFault($"overflowed its stack by {bottom - low} bytes, into the data at 0x{bottom - 1:X}")
            {
                Pc = pc,
                Address = bottom - 1,
            };
        }
        if(deeper != null && low < Lowest)
        {
            deeper(Lowest = low);
        }
        if(low < bottom || low > top)
        {
            Settle(low);
        }
        SetWindow();
    }

    // Finds the room that a stack has, from the byte that its next push would write.
    private void Settle(uint low)
    {
        var (below, above) = (0, variables.Length);
        while(below < above)
        {
            var middle = (below + above) / 2;
            (below, above) = variables[middle].End < low ? (middle + 1, above) : (below, middle);
        }
        bottom = below > 0 ? variables[below - 1].End : 0;
        top = below == variables.Length ? uint.MaxValue
            : variables[below].Start < low ? variables[below].End
            : variables[below].Start;
        SetWindow();
    }

    private void SetWindow() => core.SetStackWindow(deeper == null ? bottom : Math.Clamp(Lowest, bottom, top), top);

    private AddressRange[] variables = [];
    private Action<uint> deeper;
    private uint bottom, top = uint.MaxValue;
    private bool hasOneStack;
}
