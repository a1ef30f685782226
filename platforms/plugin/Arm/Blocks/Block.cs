namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// The host's code for the instructions from one situation up to a taken branch or an access to a peripheral.
// Their cycles are constants, which the interpreter counted when it recorded them. Whatever those depend on, such as
// a condition, the memory that an address is in or a hit in the flash cache, is checked by a guard. A guard that fails
// leaves before its instruction has done anything. If it does so often, it gets a block of its own, an alternative.
internal sealed class Block(in Situation start)
{
    public readonly Situation Start = start;

    // 0 until it has been compiled.
    public nint Code;
    public int Cycles;

    // For an alternative: the Refund of the guard that leads to it, how many guards have failed in a row at its first
    // instruction, and whether the last of them has settled that instruction's condition.
    public int Refund, Depth;
    public bool KnowsCondition;

    // How many more times it is interpreted before it is recorded, and how often that has failed.
    public int Patience = FirstPatience, Refusals;

    // For a ROM's function that a skipped loop may call: the number of the exit that has its station. Otherwise 0.
    public int NativeExit;

    // The situation that the interpreter led to from here the last time, which spares a look-up.
    public Block Next;

    // A cut is a block's first instructions: those that begin before the core stops, when that is `Left` cycles away.
    // A block's cuts make a chain. The block's own Left is that of the latest stop for which it had none.
    public Block Cut;
    public int Left;

    public const int FirstPatience = 12;
}
