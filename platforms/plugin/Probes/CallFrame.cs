namespace Antmicro.Renode.Peripherals.Motes.Probes;

// A function on a call stack. Equal stacks of one CrossingTable have the same top frame, so it stands for them.
internal sealed unsafe class CallFrame
{
    public CallFrame(int number, CallFrame below, int function, uint sp, bool isHandler)
    {
        (Number, Below, Function, Sp, IsHandler) = (number, below, function, sp, isHandler);
        (Sibling, Depth) = (below?.LastAbove, below == null ? 0 : below.Depth + 1);
        FirstHandler = below?.FirstHandler ?? (isHandler ? this : null);
        LastHandler = isHandler ? this : below?.LastHandler;
    }

    // The handlers are the outermost and the innermost on the stack, or null.
    public readonly CallFrame Below, FirstHandler, LastHandler;
    public readonly int Number, Function, Depth;
    public readonly uint Sp;
    public readonly bool IsHandler;

    // The frames that have been pushed on one are a list, through their siblings.
    public readonly CallFrame Sibling;
    public CallFrame LastAbove;

    // One of the crossings from this stack, and how many there are.
    public Crossing* Exit;
    public int ExitCount;
}
