namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// A place where compiled code returns to the core. There are many, so what only some need is kept apart.
internal struct BlockExit
{
    // What comes next. A guard has none until it first fails.
    public Block Target;

    // The jump that leads here, which can be aimed at Target's code.
    public nint Site;

    // The index of a guard's situation, or of the BusAccess, in BlockExits.
    public int Detail;

    // Cycles that have been charged but not run.
    public short Refund;

    public Kinds Kind;

    // For a guard: the Depth of its alternative, and whether it tests the instruction's condition.
    public byte Depth;
    public bool TestsCondition;

    // When to look for a loop here.
    public Station Station;

    public enum Kinds : byte
    {
        // Target does not fit in the time that is left.
        Time,
        Guard,
        End,

        // The instruction has been timed, but it is for the core to load or store. A Read does nothing but set Rd.
        Bus,
        Read,
    }
}
