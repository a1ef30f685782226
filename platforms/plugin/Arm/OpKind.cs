namespace Antmicro.Renode.Peripherals.Motes.Arm;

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
