namespace Antmicro.Renode.Peripherals.Motes.Arm;

// What the pipeline needs to know of an instruction.
[Flags]
internal enum OpTraits : ushort
{
    None = 0,

    // It may start during the data phase of a single load or store.
    FollowsAccess = 1 << 0,

    // The same for a NOP, and for an instruction that its IT block skips. They may follow more kinds.
    Nop = 1 << 1,
    Skipped = 1 << 2,

    // Which of those three may follow it. Each is the bit above, shifted by LeadsShift.
    LeadsAccess = 1 << 3,
    LeadsNop = 1 << 4,
    LeadsSkipped = 1 << 5,

    // While it executes, fetch does not count on the queue moving.
    Multicycle = 1 << 6,

    // An IT instruction after it costs nothing.
    TakesIt = 1 << 7,

    // Its target is known in decode. For BX LR that holds unless the previous instruction writes LR.
    EarlyBranch = 1 << 8,

    // MULS sets the flags too late for a branch that is in decode.
    LateFlags = 1 << 9,

    // What it loads last is not forwarded to the next address.
    LateResult = 1 << 10,

    // It is decoded, and is neither an early branch nor an IT, so it takes the shortest way to execute.
    Ordinary = 1 << 11,
}
