namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Follows the stack pointer, and ends the run when a stack grows into a variable. A stack lies between two variables,
// or inside one, as a thread's does. The core compares the pointer with a window, and calls Moved only outside it.
// Addresses here are those of the stack's lowest byte in use.
public sealed class StackWatch(Mote mote, MoteCore core) : IWriteGuard
{
    // `variables` are in order of address, and do not overlap. With `hasOneStack`, the firmware never switches
    // stacks, so it makes no difference how the pointer came to be among the variables.
    public void Avoid(AddressRange[] variables, bool hasOneStack)
    {
        (this.variables, this.hasOneStack) = (variables, hasOneStack);
        Restart();
    }

    // The C library's variable that points to the end of its heap. The heap then counts as one more variable.
    public void AvoidHeap(AddressRange endPointer) => heapPointer = endPointer;

    // The pointer is about to change, so the next move of the stack looks at it again.
    public void Check(uint address, int size)
    {
        if(heapPointer.Holds(address))
        {
            lowAtHeapChange = core.StackLow;
            core.SetStackWindow(core.StackLow, core.StackLow);
        }
    }

    // From now on Lowest follows the stack, and `deeper` hears of each new low. Null ends that.
    public void Measure(Action<uint> deeper)
    {
        (this.deeper, Lowest) = (deeper, core.StackLow);
        SetWindow();
    }

    public uint Lowest { get; private set; }

    // The core has been reset, and its stack pointer may be anywhere.
    internal void Restart()
    {
        if(heapPointer.Size > 0 && core.Ram.Holds(heapPointer.Start))
        {
            core.Locked.AsSpan((int)(heapPointer.Start - core.Ram.Start), (int)heapPointer.Size).Fill(1);
            core.Guard = this;
        }
        (heapEnd, lowAtHeapChange) = (0, null);
        Settle(core.StackLow);
    }

    // `grew` is false if the pointer was loaded from elsewhere, as a switch of threads does it.
    internal void Moved(bool grew, uint pc)
    {
        var low = core.StackLow;
        if(lowAtHeapChange is { } before)
        {
            FollowHeap(before);
        }
        if(low < bottom && bottom == heapEnd && grew)
        {
            throw new MoteFault($"overflowed its stack by {bottom - low} bytes, into its heap") { Pc = pc };
        }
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
        // A pointer that is loaded with the end of a variable starts a stack in that variable.
        if(low < bottom || low > top || (low == bottom && !grew && !hasOneStack))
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
        if(bottom < heapEnd && heapEnd <= top)
        {
            (bottom, top) = low > heapEnd ? (heapEnd, top) : (bottom, heapEnd);
        }
        SetWindow();
    }

    // An AVR's pointers lack the upper bits of its data's addresses.
    private void FollowHeap(uint low)
    {
        var pointer = mote.Bus.Read(heapPointer.Start, (int)heapPointer.Size);
        (heapEnd, lowAtHeapChange) = (pointer == 0 ? 0 : pointer | core.Ram.Start & 0xFFFF0000, null);
        Settle(low);
    }

    // The very bottom is left out, unless the stack has grown to it, so that a pointer loaded with it is noticed.
    private void SetWindow()
    {
        var floor = Math.Min(bottom + 1, core.StackLow);
        core.SetStackWindow(Math.Clamp(deeper == null ? floor : Lowest, bottom, top), top);
    }

    private AddressRange[] variables = [];
    private Action<uint> deeper;
    private AddressRange heapPointer;
    private uint? lowAtHeapChange;
    private uint heapEnd, bottom, top = uint.MaxValue;
    private bool hasOneStack;
}
