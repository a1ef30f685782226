using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// A decoded instruction. An operand that it lacks is the register Zero, and a result that it drops goes to Discard,
// so MOV is an ORR and CMP a SUB. The decoder turns every use of the PC into a constant.
[StructLayout(LayoutKind.Auto)]
internal struct ThumbOp
{
    public OpKind Kind;

    // The second operand, or the offset of an address, is Rm + Imm. Ra is a second source or a second result.
    public byte Rd, Rn, Rm, Ra;
    public uint Imm;
    public ShiftKind Shift;
    public byte Amount;

    // In bytes: of the instruction, and of what it loads or stores.
    public byte Size, Width;
    public byte Condition;
    public FlagUse Flags;

    // A load or store sets register Base to Rn + Step.
    public byte Base;
    public short Step;
    public ushort List;

    // For the pipeline: bit sets of the registers that the address needs, and of those that change.
    public ushort AddressRegisters, Writes;
    public OpTraits Traits;

    public uint Encoding;

    public const byte Sp = 13, Lr = 14, Pc = 15, Zero = 16, Discard = 17, Always = 14;
}

internal enum OpKind : byte
{
    Undecoded, Undefined, Breakpoint, Native,
    Add, Adc, Sub, Sbc, Rsb, And, Orr, Eor, Bic, Orn, ShiftByRegister,
    Movt, Ubfx, Sbfx, Bfi, Ssat, Usat, Clz, Rbit, Rev, Rev16, Revsh,
    Mul, Mla, Mls, Umull, Smull, Umlal, Smlal, Udiv, Sdiv,
    Load, LoadSigned, LoadExclusive, LoadDual, LoadMultiple,
    Store, StoreExclusive, StoreDual, StoreMultiple,
    Branch, BranchExchange, MovePc, AddPc, Cbz, Cbnz, LoadPc, TableBranch,
    It, Nop, Wfi, Wfe, Sev, Isb, Barrier, Clrex, Cps, Mrs, Msr, Svc,
}

// Constant is an immediate whose top bit becomes the carry.
internal enum ShiftKind : byte { None, Lsl, Lsr, Asr, Ror, Rrx, Constant }

[Flags]
internal enum FlagUse : byte { Keeps = 0, Sets = 1, SetsOutsideIt = 2 }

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
