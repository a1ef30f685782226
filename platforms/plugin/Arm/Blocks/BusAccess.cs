namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// A load or a store that compiled code leaves to the core.
internal struct BusAccess
{
    // The instruction, and its Step's AccessCycle and Wait.
    public ThumbOp Op;
    public uint Pc;
    public int Cycle;
    public BitWait Wait;

    // When to look for a timer that a loop reads here.
    public Station Timer;

    // The flash cache's count of misses when it last looked like that.
    public uint Fills;

    // The stack pointer and LR, and MoteBus.AnsweredAt, when it was last reached soon after an answer.
    public (uint Caller, uint Answer) LastCall;
}
